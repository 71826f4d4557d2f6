#pragma once

#include "search/limits.hpp"
#include "search/parameters.hpp"

namespace quadrille {

struct MoveTime {
  Seconds soft_limit;  ///< no iteration starts after this, as scaled by `soft_limit_scale`
  Seconds hard_limit;
};

MoveTime plan_move_time(const ChessClock& clock, Seconds overhead);

/// Node time management: the more nodes went to refuting other moves, the less sure the best is.
constexpr double soft_limit_scale(double best_move_share, const Parameters& tuned) {
  return (tuned.time_base - tuned.time_best_move_share * best_move_share) / 100;
}

}  // namespace quadrille
