#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "search/control.hpp"
#include "search/correction.hpp"
#include "search/move_source.hpp"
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
};

/// What a searcher keeps from one move of a game to the next.
struct Experience {
  History history;
  Correction correction;
};

/// Principal variation search below the root, on one strand. Every move comes from the strand's
/// card.
class Searcher {
 public:
  Searcher(const SearchShared& shared, Strand& strand, Experience& experience);

  /// The root's legal moves, even if the search is stopped, and whether it is in check.
  std::pair<std::vector<FlaggedMove>, bool> root_moves();

  /// The root's score for playing `move`, after `moves_tried` others. It means nothing if the
  /// search was stopped.
  Score search_root_move(FlaggedMove move, int moves_tried, int depth, Score alpha, Score beta);
  /// The best play after the last root move searched, if its score was inside the window.
  [[nodiscard]] std::span<const Move> continuation() const { return path_[1].line.moves(); }
  /// The root's score for playing `move`, with no search.
  [[nodiscard]] Score glance(FlaggedMove move) const;

  /// Hands the nodes searched so far to the control.
  void account();
  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }
  [[nodiscard]] std::uint64_t jobs() const { return jobs_; }
  [[nodiscard]] int deepest_ply() const { return deepest_ply_; }

 private:
  using Entry = TranspositionTable::Entry;

  [[nodiscard]] bool uses(Feature feature) const { return shared_.features.has(feature); }
  [[nodiscard]] bool stopped() const { return shared_.control.stopped(); }
  [[nodiscard]] std::uint64_t table_key(int ply) const {
    return path_[ply].position().key() ^ table_salt_;
  }
  MoveSource source(int ply) { return {strand_, path_[ply].job, jobs_}; }
  [[nodiscard]] Score evaluate(const Node& node) const;

  /// Counts the node just made at `ply`, and gives its score if it needs no search.
  std::optional<Score> arrive(int ply);
  bool is_draw(int ply);

  [[nodiscard]] bool settles(const Entry& entry, int ply, Window window) const;

  Score search(int ply, int depth, Window window, Role role, Move excluded = {});
  /// A score outside the window, if the node's moves need not be searched.
  std::optional<Score> settle_by_standing(const Visit& visit, Score estimate);
  std::optional<Score> try_null_move(const Visit& visit, Score lead);
  /// Sets the hash move's extension. A score of beta or more, if another move gets there too.
  std::optional<Score> test_singularity(Visit& visit, const Entry& entry);
  void search_moves(Visit& visit);
  /// Makes `move`, and returns its score for the side that made it.
  Score search_move(const Visit& visit, FlaggedMove move, int plies_reduced);
  void learn_from_cutoff(const Visit& visit, std::span<const Move> quiets_that_failed);
  void record(const Visit& visit);
  /// `plies` counts those already made in quiescence.
  Score quiesce(int ply, int plies, Window window);

  SearchShared shared_;
  Strand& strand_;
  History& history_;
  Correction& correction_;
  Path path_;
  Selector selector_;
  std::uint64_t table_salt_;
  int root_depth_ = 0;
  int verifying_ply_ = 0;  ///< where no null move may be tried
  std::uint64_t nodes_ = 0;
  std::uint64_t nodes_accounted_ = 0;
  std::uint64_t next_account_;
  std::uint64_t jobs_ = 0;
  int deepest_ply_ = 0;
};

}  // namespace quadrille
