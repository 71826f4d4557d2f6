#pragma once

#include <utility>

#include "endgame/tables.hpp"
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
  bool eager = true;  ///< other strands may start later moves before the first has its score
  int moves_tried = 0;
  int moves_scored = 0;  ///< fewer, while other strands search some of them
  Score best = -kInfinity;
  Move best_move{};  ///< none unless it raised alpha

  /// Whether the mover is known, or presumed while a move is still searched, not to be lost.
  [[nodiscard]] bool safe() const {
    return best > -endgame::kLeastWinScore || (eager && moves_scored < moves_tried);
  }

  /// Takes the alpha that `live` has now, and says whether another strand has raised it.
  bool catch_up(const Visit& live) {
    return live.window.alpha < live.window.beta &&
           std::exchange(window.alpha, live.window.alpha) != live.window.alpha;
  }

  /// Counts a move as tried, and gives the visit as it was before: other strands may change it
  /// while the move is searched.
  Visit begin_move() {
    const Visit before = *this;
    ++moves_tried;
    return before;
  }
};

}  // namespace quadrille
