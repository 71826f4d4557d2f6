#include "rules/cases.hpp"

#include "endgame/statistics.hpp"

namespace quadrille::rules {

Cases::Cases(const endgame::Table& table, std::optional<int> only) {
  const std::vector<endgame::Row> rows = endgame::black_to_move(table);
  const auto class_of = [&](const endgame::Row& row) {
    const int moves = row.distance == kDraw ? -1 : endgame::moves_of(row.distance);
    return only ? static_cast<int>(moves == only) : moves;
  };
  for (int label = 0; label <= (only ? 1 : kLongestMate); ++label) {
    std::size_t size = 0;
    for (const endgame::Row& row : rows) {
      if (class_of(row) != label) {
        continue;
      }
      if (size % 64 == 0) {
        all.push_back(0);
      }
      all.back() |= std::uint64_t{1} << size++ % 64;
      for (int index = 0; index < kCoordinates; ++index) {
        coordinates[index].push_back(row.squares[index] - (index % 2 == 0 ? 'a' : '1') + 1);
      }
    }
    classes.push_back({size, all.size()});
    for (std::vector<std::uint8_t>& values : coordinates) {
      values.resize(64 * all.size());
    }
  }
}

}  // namespace quadrille::rules
