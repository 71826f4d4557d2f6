#pragma once

#include "search/limits.hpp"

namespace quadrille {

struct MoveTime {
  Seconds soft_limit;  ///< no iteration starts after this, as scaled by `soft_limit_scale`
  Seconds hard_limit;
};

MoveTime plan_move_time(const ChessClock& clock, Seconds overhead);

/// Node time management: the more nodes went to refuting other moves, the less sure the best is.
constexpr double soft_limit_scale(double best_move_share) { return 2.1 - 1.5 * best_move_share; }

}  // namespace quadrille
