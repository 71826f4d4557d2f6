#pragma once

#include <cstdint>

#include "jobs/batch.hpp"

namespace quadrille {

/// The last ply's moves by kind, as in the published perft tables.
struct Breakdown {
  std::uint64_t leaves = 0;
  std::uint64_t captures = 0;
  std::uint64_t en_passant = 0;
  std::uint64_t castles = 0;
  std::uint64_t promotions = 0;
  std::uint64_t checks = 0;
  std::uint64_t discovered_checks = 0;  ///< double checks apart
  std::uint64_t double_checks = 0;
  std::uint64_t checkmates = 0;
};

/// Counts from the cards' flags, so it takes a generate job for every node above the last ply.
Breakdown break_down(const CardSet& cards, const Position& position, int depth,
                     const Progress& progress = {});

}  // namespace quadrille
