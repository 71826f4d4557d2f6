// A whole table's positions, each set of mirror images once.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "endgame/table.hpp"

namespace quadrille::endgame {

struct ResultCounts {
  std::uint64_t draws = 0;
  /// By the winner, then by the moves that the winner has still to make.
  std::array<std::map<int, std::uint64_t>, 2> mates;
};

ResultCounts count_results(const Table& table, Color mover);

struct Row {
  Score distance;
  std::string squares;  ///< their names: White's men, and then Black's
};

/// Draws, then Black's losses from the quickest, then Black's wins.
std::vector<Row> black_to_move(const Table& table);

/// Those rows as the King-Rook vs. King data set has them.
std::string rows_of(const Table& table);

}  // namespace quadrille::endgame
