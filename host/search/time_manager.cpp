#include "search/time_manager.hpp"

#include <algorithm>

namespace quadrille {

MoveTime plan_move_time(const ChessClock& clock, Seconds overhead) {
  constexpr int kMovesPlanned = 20;
  const Seconds left = clock.left;
  // The floors are for an overhead that was set far above the real one.
  const Seconds usable = std::max(left - overhead, left / 4);
  if (clock.moves_to_go == 1) {
    return {.soft_limit = 2 * usable, .hard_limit = 0.85 * usable};
  }
  const int moves =
      clock.moves_to_go > 0 ? std::min(clock.moves_to_go, kMovesPlanned) : kMovesPlanned;
  // A game can outlast the moves planned, and every move pays the overhead.
  const Seconds share =
      std::max(left / moves + 0.75 * Seconds(clock.increment) - 2 * overhead, left / (10 * moves));
  return {.soft_limit = 0.6 * share, .hard_limit = std::min(3 * share, 0.5 * usable)};
}

}  // namespace quadrille
