#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "search/control.hpp"
#include "search/evaluation.hpp"
#include "search/game.hpp"
#include "search/strand.hpp"
#include "search/transposition_table.hpp"

namespace quadrille {

/// What every searcher of one search shares.
struct SearchShared {
  const Game& game;
  const Evaluator& evaluator;
  TranspositionTable& table;
  SearchControl& control;
};

/// Alpha-beta below the root, on one strand. Every move comes from the strand's card.
class Searcher {
 public:
  Searcher(const SearchShared& shared, Strand& strand);

  /// The root's legal moves, even if the search is stopped, and whether it is in check.
  std::pair<std::vector<FlaggedMove>, bool> root_moves();

  /// The root's score for playing `move`. It means nothing if the search was stopped.
  Score search_root_move(FlaggedMove move, int depth, Score alpha, Score beta);
  /// The best play after the last root move searched, if its score was inside the window.
  [[nodiscard]] std::span<const Move> continuation() const { return stack_[1].line.moves(); }
  /// The root's score for playing `move`, with no search.
  [[nodiscard]] Score glance(FlaggedMove move) const;

  /// Hands the nodes searched so far to the control.
  void account();
  [[nodiscard]] std::uint64_t jobs() const { return jobs_; }
  [[nodiscard]] int deepest_ply() const { return deepest_ply_; }

 private:
  class Line {
   public:
    [[nodiscard]] std::span<const Move> moves() const { return {moves_.data(), length_}; }
    void clear() { length_ = 0; }
    void assign(Move first, const Line& rest);

   private:
    std::array<Move, kMaxPly> moves_{};
    std::size_t length_ = 0;
  };

  struct Node {
    GenerateJob job;  ///< holds the node's position
    Evaluator::Accumulator sums;
    bool in_check = false;
    std::array<Move, 2> killers{};
    Line line;
  };

  Score alpha_beta(int ply, int depth, Score alpha, Score beta);
  Score quiesce(int ply, Score alpha, Score beta);
  /// Makes `move` at `ply`, and returns its score for the side that made it.
  Score search_move(int ply, FlaggedMove move, int depth, Score alpha, Score beta);
  void make(int ply, FlaggedMove move);
  [[nodiscard]] bool repeats(int ply) const;
  bool is_draw(int ply);

  SearchShared shared_;
  Strand& strand_;
  std::vector<Node> stack_;
  std::vector<std::uint64_t> keys_;  ///< the game's, then one for each ply
  int root_index_;                   ///< in keys_
  std::uint64_t unaccounted_ = 0;
  std::uint64_t allowance_ = 1;
  std::uint64_t jobs_ = 0;
  int deepest_ply_ = 0;
};

}  // namespace quadrille
