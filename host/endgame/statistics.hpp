// A whole table's positions, each set of mirror images once.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "endgame/table.hpp"

namespace quadrille::endgame {

struct ResultCounts {
  std::uint64_t draws = 0;
  /// By the winner, then by the moves that the winner has still to make.
  std::array<std::map<int, std::uint64_t>, 2> mates;
};

ResultCounts count_results(const Table& table, Color mover);

/// A row for each position with Black to move, as the King-Rook vs. King data set has them.
std::string rows_of(const Table& table);

}  // namespace quadrille::endgame
