#pragma once

#include "quadrille/move.hpp"
#include "search/score.hpp"

namespace quadrille {

/// What a node is expected to do. Only a principal node has an open window and keeps a line.
enum class Role { Principal, Cut, All };

struct Window {
  Score alpha, beta;

  [[nodiscard]] Window for_reply() const { return {-beta, -alpha}; }
  [[nodiscard]] Window null() const { return {alpha, alpha + 1}; }
};

/// One search of a node.
struct Visit {
  int ply;
  int depth;
  Window window;
  Role role;
  Move excluded{};        ///< left out, to learn whether any other move would do
  bool improving = true;  ///< the mover stands better than at its last turn
  Move hash_move{};
  int hash_extension = 0;
  int moves_tried = 0;
  Score best = -kInfinity;
  Move best_move{};  ///< none unless it raised alpha
};

}  // namespace quadrille
