#pragma once

#include "quadrille/move.hpp"
#include "search/score.hpp"
#include "search/tablebase.hpp"

namespace quadrille {

/// Only a PV node has an open window and keeps a line. The others are expected to fail high, or
/// low.
enum class NodeType { Pv, Cut, All };

struct Window {
  Score alpha, beta;

  [[nodiscard]] Window negated() const { return {-beta, -alpha}; }
  [[nodiscard]] Window null() const { return {alpha, alpha + 1}; }
};

/// The state of one search of a position.
struct Node {
  int ply;
  int depth;
  Window window;
  NodeType type;
  Move excluded{};        ///< the hash move, in the search that tests whether it is singular
  bool improving = true;  ///< the static evaluation has risen since the mover's last turn
  Move hash_move{};
  int hash_extension = 0;
  int moves_tried = 0;
  Score best = -kInfinity;
  Move best_move{};  ///< none unless it raised alpha

  [[nodiscard]] bool avoids_loss() const { return best > -endgame::kLeastWinScore; }
};

}  // namespace quadrille
