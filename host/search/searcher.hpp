#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "search/control.hpp"
#include "search/correction_history.hpp"
#include "search/draw_grades.hpp"
#include "search/move_source.hpp"
#include "search/node.hpp"
#include "search/parameters.hpp"
#include "search/peers.hpp"
#include "search/result.hpp"
#include "search/stack.hpp"
#include "search/tablebase.hpp"
#include "search/transposition_table.hpp"

namespace quadrille {

/// What every searcher of one search shares.
struct SearchContext {
  const Game& game;
  const Evaluator& evaluator;
  TranspositionTable& tt;
  SearchControl& control;
  Features features = Features::all();
  Parameters parameters{};
  const endgame::Prober* tablebases = nullptr;
  const syzygy::Prober* syzygy = nullptr;

  /// XORed into every key of the transposition table.
  [[nodiscard]] std::uint64_t tt_salt() const;
  [[nodiscard]] bool in_tablebases(const Position& position) const {
    return tablebases != nullptr && tablebases->covers(position);
  }
  /// Whether so many captures could bring it into tables of either kind, of which no card knows.
  [[nodiscard]] bool is_near_tables(const Position& position, int captures) const {
    const int men = std::max(tablebases != nullptr ? endgame::kMostMen : 0,
                             syzygy != nullptr ? syzygy->most_men() : 0);
    return men != 0 && at_most(men + captures, position.occupied());
  }
};

/// What a thread keeps from one move of a game to the next.
struct Histories {
  QuietHistory quiet;
  CorrectionHistory correction;
};

/// One thread's alpha-beta search below the root. Every move comes from its card.
///
/// alpha_beta.cpp has the search, step by step; quiescence.cpp and tablebase.cpp have its leaves.
class Searcher {
 public:
  Searcher(const SearchContext& context, Card& card, Histories& histories, Peers* peers = nullptr);

  [[nodiscard]] const SearchContext& context() const { return context_; }
  [[nodiscard]] Peers* peers() const { return peers_; }
  [[nodiscard]] bool stopped() const { return context_.control.stopped(); }

  /// The root's legal moves, even if the search is stopped.
  std::vector<FlaggedMove> root_moves();

  // Each of these four gives the root's score for a move, which means nothing after a stop.

  Score search_root_move(Node& root, FlaggedMove move);
  /// From a root in the tablebases, which gave `probed`. Only a draw needs a search, for its grade.
  Score grade_root_move(Node& root, FlaggedMove move, Score probed);
  /// With no search. `probed` is the tablebases' score, from a root in them.
  Score evaluate_root_move(FlaggedMove move, std::optional<Score> probed);
  /// As if nobody claimed the draw that it enters.
  Score search_past_claim(FlaggedMove move, int depth);

  /// Whether `move` draws only if a player claims it: by repetition, or by the fifty-move rule.
  bool enters_claim(FlaggedMove move);
  /// The PV after the last root move searched, if its score was inside the window.
  [[nodiscard]] std::span<const Move> pv_after_root_move() const { return stack_[1].pv.moves(); }

  /// From a root that Syzygy tables have ranked, the search looks past them, and so finds mates.
  void stop_probing_syzygy() { context_.syzygy = nullptr; }

  /// Hands the nodes searched so far to the control.
  void report_nodes();
  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }
  /// Fills in the selective depth, and the counts of jobs.
  void report(SearchResult& result) const;

 private:
  using TtEntry = TranspositionTable::Entry;
  struct MoveLoop;
  enum class Prune { No, ThisMove, AllQuiets };

  // alpha_beta.cpp, in the order of its steps. An optional score ends the node.
  Score search(int ply, int depth, Window window, NodeType type, Move excluded = {});
  [[nodiscard]] std::optional<Score> reverse_futility_pruning(const Node& node, Score excess) const;
  std::optional<Score> razoring(const Node& node, Score excess);
  std::optional<Score> null_move_pruning(const Node& node, Score excess);
  std::optional<Score> singular_extension(Node& node, const TtEntry& tt_entry);
  void search_moves(Node& node);
  [[nodiscard]] std::optional<Score> futility_bound(const Node& node, int depth) const;
  bool search_next_move(MoveLoop& loop);
  [[nodiscard]] bool may_prune_moves(const Node& node) const;
  [[nodiscard]] int late_move_reduction(const Node& node, FlaggedMove move) const;
  Prune prune_move(Node& node, FlaggedMove move, int reduction) const;
  Score search_move(Node& node, FlaggedMove move, int reduction);
  void update_quiet_histories(const Node& node, StackEntry& entry,
                              std::span<const Move> quiets_tried);
  void store(const Node& node);

  // quiescence.cpp. `plies` counts those already made in quiescence.
  Score quiescence(int ply, int plies, Window window);
  Score quiescence_with_checks(int ply, Window window);
  [[nodiscard]] bool prune_in_quiescence(int ply, int plies, int tried, FlaggedMove move) const;
  [[nodiscard]] Score delta_bound(const StackEntry& entry, FlaggedMove move, Score stand_pat) const;

  // tablebase.cpp, for positions that the tables cover.
  Score probe_tablebases(int ply);
  /// A draw is not graded. No earlier position can recur once the search has entered the tables.
  [[nodiscard]] Score tablebase_score(int ply) const;
  std::optional<Score> probe_syzygy(int ply);
  /// The grade of the best draw that play within a drawn position leads to.
  Score grade_draw(int ply, int depth, Window window);

  /// Counts the node just made at `ply`, and gives its score if the rules or the tablebases do.
  std::optional<Score> enter(int ply) {
    const auto score = enter_without_probing(ply);
    if (score) {
      return score;
    }
    if (context_.in_tablebases(stack_[ply].board)) {
      return probe_tablebases(ply);
    }
    return context_.syzygy != nullptr ? probe_syzygy(ply) : std::nullopt;
  }
  std::optional<Score> enter_without_probing(int ply);
  bool is_draw(int ply);
  bool has_legal_move(int ply) { return move_source(ply).any(); }

  [[nodiscard]] Score static_eval(const StackEntry& entry) const;
  [[nodiscard]] bool allows_tt_cutoff(const TtEntry& tt_entry, int ply, Window window) const;
  [[nodiscard]] bool uses(Feature feature) const { return context_.features.has(feature); }
  [[nodiscard]] const Parameters& tuned() const { return context_.parameters; }
  [[nodiscard]] std::uint64_t tt_key(int ply) const { return stack_[ply].board.key() ^ tt_salt_; }
  MoveSource move_source(int ply) {
    return {card_, stack_[ply].board, stack_[ply].move_list, jobs_};
  }

  SearchContext context_;
  CardChannel card_;
  Peers* peers_;
  QuietHistory& history_;
  CorrectionHistory& correction_;
  SearchStack stack_;
  DrawGrades grades_;
  std::uint64_t tt_salt_;
  int root_depth_ = 0;
  int nmp_min_ply_ = 0;  ///< raised while a null move is verified
  int selective_depth_ = 0;
  std::uint64_t nodes_ = 0;
  std::uint64_t nodes_reported_ = 0;
  std::uint64_t next_report_;
  std::uint64_t jobs_ = 0;
};

inline Score Searcher::static_eval(const StackEntry& entry) const {
  if (entry.in_check) {
    return -kInfinity;
  }
  const Score score = entry.accumulator.score;
  if (!uses(Feature::CorrectionHistory)) {
    return grades_.undecided(score);
  }
  // The evaluation is damped as the fifty-move count grows.
  const int halfmoves = std::min(entry.board.halfmove_clock(), kFiftyMovePlies);
  return grades_.undecided(score * (256 - halfmoves) / 256 +
                           correction_.of(entry.board, entry.continuation));
}

/// An entry does not know how near the fifty-move rule is.
inline bool Searcher::allows_tt_cutoff(const TtEntry& tt_entry, int ply, Window window) const {
  constexpr int kPliesOfDoubt = 10;
  const Score size = std::abs(tt_entry.score);
  const int unless_mate = size >= endgame::kLeastWinScore ? kFiftyMovePlies : kPliesOfDoubt;
  const int plies_needed = is_mate(tt_entry.score) ? kMate - size - ply : unless_mate;
  return tt_entry.cuts_off(window.alpha, window.beta) &&
         stack_[ply].board.halfmove_clock() + plies_needed <= kFiftyMovePlies;
}

}  // namespace quadrille
