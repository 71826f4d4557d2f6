#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "search/control.hpp"
#include "search/features.hpp"
#include "search/move_source.hpp"
#include "search/path.hpp"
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

/// Principal variation search below the root, on one strand. Every move comes from the strand's
/// card. A mate score is always proven: nothing is pruned while a node still looks mated.
class Searcher {
 public:
  Searcher(const SearchShared& shared, Strand& strand, History& history);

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
  /// What a node is expected to do. Only a principal node has an open window and keeps a line.
  enum class Role { Principal, Cut, All };

  struct Window {
    Score alpha, beta;

    [[nodiscard]] Window for_reply() const { return {-beta, -alpha}; }
    [[nodiscard]] Window null() const { return {alpha, alpha + 1}; }
  };

  /// A node whose moves are being searched.
  struct Visit {
    int ply;
    int depth;
    Window window;
    Role role;
    bool improving = true;  ///< the mover stands better than at its last turn
    int moves_tried = 0;
    Score best = -kInfinity;
    Move best_move{};  ///< none unless it raised alpha
  };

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

  Score search(int ply, int depth, Window window, Role role);
  /// A score of beta or more, if the node's moves need not be searched.
  std::optional<Score> refute_without_moving(const Visit& visit, Score estimate);
  void search_moves(Visit& visit, Move hash_move);
  [[nodiscard]] bool may_prune(const Visit& visit) const;
  [[nodiscard]] int reduction(const Visit& visit, FlaggedMove move) const;
  /// Makes `move`, and returns its score for the side that made it.
  Score search_move(const Visit& visit, FlaggedMove move, int plies_reduced);
  void learn_from_cutoff(const Visit& visit, std::span<const Move> quiets_that_failed);

  /// `plies` counts those already made in quiescence.
  Score quiesce(int ply, int plies, Window window);
  [[nodiscard]] bool worth_quiescing(const Node& node, int plies, FlaggedMove move,
                                     Score deficit) const;

  SearchShared shared_;
  Strand& strand_;
  History& history_;
  Path path_;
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
