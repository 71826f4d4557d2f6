#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "chess/siblings.hpp"
#include "quadrille/position.hpp"

namespace quadrille {

/// A way to count the last ply. All give the same counts.
struct LeafCounter {
  std::string_view name;
  std::uint64_t (*count_replies)(const Siblings&);
};

/// Those that this processor can run, fastest first.
const std::vector<LeafCounter>& leaf_counters();

/// The leaves `depth` plies below `position`. It uses no hash table.
std::uint64_t perft(const Position& position, int depth,
                    const LeafCounter& counter = leaf_counters().front());

}  // namespace quadrille
