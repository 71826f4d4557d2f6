// Perft on cards. The host only splits the tree, with moves that the cards generate.
#pragma once

#include <cstdint>
#include <vector>

#include "jobs/batch.hpp"

namespace quadrille {

struct MoveLeaves {
  Move move;
  std::uint64_t leaves;
};

std::uint64_t count_leaves(const CardSet& cards, const Position& position, int depth,
                           const Progress& progress = {});

/// The leaves below each legal move, in the card's order. `depth` is at least 1.
std::vector<MoveLeaves> divide_leaves(const CardSet& cards, const Position& position, int depth,
                                      const Progress& progress = {});

}  // namespace quadrille
