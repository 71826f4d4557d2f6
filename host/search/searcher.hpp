#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "endgame/tables.hpp"
#include "search/control.hpp"
#include "search/correction.hpp"
#include "search/crew.hpp"
#include "search/move_source.hpp"
#include "search/question.hpp"
#include "search/selector.hpp"
#include "search/transposition_table.hpp"

namespace quadrille {

/// What every searcher of one search shares.
struct SearchShared {
  const Game& game;
  const Evaluator& evaluator;
  TranspositionTable& table;
  SearchControl& control;
  Features features = Features::all();
  const endgame::Tables* endgames = nullptr;
  Crew* crew = nullptr;  ///< with offload on

  [[nodiscard]] bool in_endgames(const Position& position) const {
    return endgames != nullptr && endgames->covers(position);
  }
};

/// What a searcher keeps from one move of a game to the next.
struct Experience {
  History history;
  Correction correction;
};

/// Principal variation search below the root, on one strand. Every move comes from the strand's
/// card. With a crew, it shares nodes with other searchers, and sends subtrees out as jobs.
class Searcher {
 public:
  Searcher(const SearchShared& shared, Strand& strand, Experience& experience);

  /// The root's legal moves, even if the search is stopped, and whether it is in check.
  std::pair<std::vector<FlaggedMove>, bool> root_moves();

  /// Calls `step` until it returns false. It must search one of the visit's moves with the
  /// searcher that it is given, which may be another than this.
  template <typename Step>
  void share(const Visit& visit, Step step) {
    if (shared_.crew != nullptr && errand_ == nullptr && shared_.crew->forks_at(visit.depth))
        [[unlikely]] {
      Fork fork = {visit, *this, std::ref(step)};
      shared_.crew->share(fork);
    } else {
      while (step(*this)) {
      }
    }
  }
  /// Takes steps for other searchers until the search is over.
  void help();

  /// The root's score for playing `move`. It means nothing if this searcher was stopped.
  Score search_root_move(Visit& root, FlaggedMove move);
  [[nodiscard]] bool stopped() const { return shared_.control.stopped() || strand_.interrupted(); }
  /// The best play after the last root move searched, if its score was inside the window.
  [[nodiscard]] std::span<const Move> continuation() const { return path_[1].line.moves(); }
  /// The same from a root in the endgame tables, where only a draw needs a search, for its grade.
  Score grade_root_move(Visit& root, FlaggedMove move, Score verdict);
  /// The root's score for playing `move`, with no search; `verdict` is the endgame tables'.
  Score glance(FlaggedMove move, std::optional<Score> verdict);
  /// Whether `move` draws only if a player claims it: by repetition, or by the fifty-move rule.
  bool enters_claim(FlaggedMove move);
  /// The root's score for playing `move` if nobody claims, and the game's past is forgotten.
  Score play_on(FlaggedMove move, int depth);

  /// Hands the nodes searched so far to the control.
  void account();
  /// With those that helpers and the card have searched for it.
  [[nodiscard]] std::uint64_t nodes() const { return nodes_ + nodes_by_others_; }
  [[nodiscard]] std::uint64_t jobs() const { return jobs_; }
  [[nodiscard]] int deepest_ply() const { return deepest_ply_; }

 private:
  using Entry = TranspositionTable::Entry;

  [[nodiscard]] bool uses(Feature feature) const { return shared_.features.has(feature); }
  [[nodiscard]] std::uint64_t table_key(int ply) const {
    return path_[ply].position().key() ^ table_salt_;
  }
  MoveSource source(int ply) { return {strand_, path_[ply].job, jobs_}; }
  [[nodiscard]] Score evaluate(const Node& node) const;

  /// Counts the node just made at `ply`, and gives its score if it needs no search.
  std::optional<Score> arrive(int ply);
  /// The same, without asking the endgame tables.
  std::optional<Score> arrive_by_rules(int ply);
  bool is_draw(int ply);

  /// These three are for positions that the endgame tables cover.
  Score consult_endgames(int ply);
  /// A draw is not graded. No earlier position can recur once the search has entered the tables.
  [[nodiscard]] Score endgame_score(int ply) const;
  /// The grade of the best draw that play within a drawn position leads to.
  Score grade_draw(int ply, int depth, Window window);

  [[nodiscard]] bool settles(const Entry& entry, int ply, Window window) const;

  Score search(int ply, int depth, Window window, Role role, Move excluded = {});
  /// A score outside the window, if the node's moves need not be searched.
  std::optional<Score> settle_by_standing(const Visit& visit, Score estimate);
  std::optional<Score> try_null_move(const Visit& visit, Score lead);
  /// Sets the hash move's extension. A score of beta or more, if another move gets there too.
  std::optional<Score> test_singularity(Visit& visit, const Entry& entry);
  /// Searches the visit's moves, on the card if that suits.
  void search_in_crew(Visit& visit);
  /// False if the host must search the node after all.
  bool run_errand(Visit& visit);
  void send_errand();
  void take_answer(Visit& visit, Score score);
  void give_way();
  void search_moves(Visit& visit);
  struct MoveLoop;
  bool search_next_move(MoveLoop& loop);
  /// Makes `move`, and returns its score for the side that made it.
  Score search_move(Visit& live, FlaggedMove move, int plies_reduced);
  void learn_from_cutoff(Node& node, const Visit& visit, std::span<const Move> quiets_that_failed);
  void record(const Visit& visit);
  /// `plies` counts those already made in quiescence.
  Score quiesce(int ply, int plies, Window window);

  /// A subtree that may go to the card.
  struct Errand {
    Visit visit;
    Question question;
    std::uint64_t due;  ///< the node count at which it has proved worth the trip
    bool sent = false;
  };

  SearchShared shared_;
  Strand& strand_;
  History& history_;
  Correction& correction_;
  Path path_;
  Selector selector_;
  DrawGrades grades_;
  std::uint64_t table_salt_;
  int root_depth_ = 0;
  int verifying_ply_ = 0;  ///< where no null move may be tried
  std::uint64_t nodes_ = 0;
  std::uint64_t nodes_by_others_ = 0;
  std::uint64_t nodes_accounted_ = 0;
  std::uint64_t next_account_;
  std::uint64_t jobs_ = 0;
  int deepest_ply_ = 0;
  Errand* errand_ = nullptr;  ///< the one that this searcher is in
  SearchJob job_;
};

}  // namespace quadrille
