#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "endgame/table.hpp"

namespace quadrille::endgame {

/// What a position's moves show. A *step* is a move that does not zero the clock, and an *exit* is
/// any other.
struct MoveSummary {
  Index index;
  /// The distance to mate by the best exit; -kInfinity if there is none. With no move at all, the
  /// position's own.
  std::int16_t exit;
  std::uint8_t steps;  ///< two that lead to mirror images count once
};

/// Works back from the mates and the exits, by unmaking steps, and fills in each position's
/// distance. Steps must not lead out of `positions`. Throws CardError if the steps do not add up.
void solve(const Layout& layout, std::span<const MoveSummary> positions, Goal goal,
           std::vector<std::int16_t>& distances);

}  // namespace quadrille::endgame
