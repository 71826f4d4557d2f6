#pragma once

#include <utility>

#include "endgame/tables.hpp"
#include "quadrille/move.hpp"
#include "search/score.hpp"

namespace quadrille {

/// Only a PV node has an open window and keeps a line. The others are expected to fail high, or
/// low.
enum class NodeType { Pv, Cut, All };

struct Window {
  Score alpha, beta;

  [[nodiscard]] Window negated() const { return {-beta, -alpha}; }
  [[nodiscard]] Window null() const { return {alpha, alpha + 1}; }
};

/// The state of one search of a position. With a Splitter, several searchers share it.
struct Node {
  int ply;
  int depth;
  Window window;
  NodeType type;
  Move excluded{};        ///< the hash move, in the search that tests whether it is singular
  bool improving = true;  ///< the static evaluation has risen since the mover's last turn
  Move hash_move{};
  int hash_extension = 0;
  bool eager = true;  ///< helpers may start later moves before the first has its score
  int moves_tried = 0;
  int moves_scored = 0;  ///< fewer, while helpers search some of them
  Score best = -kInfinity;
  Move best_move{};  ///< none unless it raised alpha

  /// Whether some move is known not to lose, or is presumed so while a helper searches it.
  [[nodiscard]] bool avoids_loss() const {
    return best > -endgame::kLeastWinScore || (eager && moves_scored < moves_tried);
  }

  /// Takes the alpha that `live` has now, and says whether a helper has raised it.
  bool refresh_alpha(const Node& live) {
    return live.window.alpha < live.window.beta &&
           std::exchange(window.alpha, live.window.alpha) != live.window.alpha;
  }

  /// Counts a move as tried, and gives the node as it was before: helpers may change it while the
  /// move is searched.
  Node begin_move() {
    const Node before = *this;
    ++moves_tried;
    return before;
  }
};

}  // namespace quadrille
