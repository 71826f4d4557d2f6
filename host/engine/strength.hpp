// Play at a chosen Elo. docs/engine.md has the method, and docs/performance.md its matches.
#pragma once

#include <cstdint>

#include "search/limits.hpp"

namespace quadrille {

inline constexpr int kLeastElo = 800;
inline constexpr int kMostElo = 2500;

/// Weakens one search: it limits the depth, and gives each root move a random bonus on top of any
/// that it has. A search for a mate is left as it is.
void limit_strength(Limits& limits, int elo, std::uint64_t seed);

}  // namespace quadrille
