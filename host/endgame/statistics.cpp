#include "endgame/statistics.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace quadrille::endgame {
namespace {

template <typename Visit>
void for_each_position(const Table& table, Color mover, Visit visit) {
  const Index half = table.layout().size() / 2;
  for (Index index = mover * half; index < (mover + 1) * half; ++index) {
    if (table.layout().is_used(index)) {
      visit(index, table.distance(index, Goal::Mate));
    }
  }
}

std::string in_words(int number) {
  constexpr std::array kUnits = {"zero",    "one",     "two",       "three",    "four",
                                 "five",    "six",     "seven",     "eight",    "nine",
                                 "ten",     "eleven",  "twelve",    "thirteen", "fourteen",
                                 "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"};
  constexpr std::array kTens = {"twenty", "thirty", "forty"};
  if (number < 20) {
    return kUnits[number];
  }
  return kTens.at(number / 10 - 2) + (number % 10 == 0 ? "" : '-' + in_words(number % 10));
}

}  // namespace

ResultCounts count_results(const Table& table, Color mover) {
  ResultCounts results;
  for_each_position(table, mover, [&](Index /*index*/, Score distance) {
    ++(distance == kDraw ? results.draws
                         : results.mates[distance > 0 ? mover : !mover][moves_of(distance)]);
  });
  return results;
}

std::vector<Row> black_to_move(const Table& table) {
  const Layout& layout = table.layout();
  std::vector<Row> rows;
  for_each_position(table, Black, [&](Index index, Score distance) {
    const Placement placement = layout.placement(index);
    Row& row = rows.emplace_back(Row{distance, ""});
    for (const Color color : {White, Black}) {
      for (int place = 0; place < layout.men(); ++place) {
        row.squares +=
            layout.man(place).color == color ? square_name(placement.squares[place]) : "";
      }
    }
  });
  std::ranges::sort(rows, {}, [](const Row& row) {
    return std::pair(row.distance == kDraw ? -kInfinity : row.distance,
                     std::string_view(row.squares));
  });
  return rows;
}

std::string rows_of(const Table& table) {
  std::string text;
  for (const auto& [distance, squares] : black_to_move(table)) {
    text += fmt::format("{},{}{}\n", fmt::join(squares, ","), distance > 0 ? "minus-" : "",
                        distance == kDraw ? "draw" : in_words(moves_of(distance)));
  }
  return text;
}

}  // namespace quadrille::endgame
