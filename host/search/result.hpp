#pragma once

#include <cstdint>
#include <vector>

#include "quadrille/move.hpp"
#include "quadrille/timing.hpp"
#include "search/score.hpp"

namespace quadrille {

/// A root move, and the best play after it.
struct Variation {
  std::vector<Move> line;  ///< empty if there is no legal move
  Score score = kDraw;
  int depth = 0;  ///< 0 if the search was stopped before it had scored a move
  bool lower_bound =
      false;  ///< the search was stopped before it knew by how much the move is better

  [[nodiscard]] Move best_move() const { return line.empty() ? Move{} : line.front(); }
};

struct SearchResult : Variation {
  std::vector<Variation> runners_up;  ///< if the limits ask for several variations
  int selective_depth = 0;
  std::uint64_t nodes = 0;  ///< positions made and visited
  std::uint64_t jobs = 0;
  std::uint64_t endgame_hits = 0;  ///< nodes that the endgame tables scored
  Seconds elapsed{};               ///< modelled, on a timed card
  bool offloaded = false;
  std::uint64_t card_nodes = 0;  ///< those of `nodes` that a card visited
};

}  // namespace quadrille
