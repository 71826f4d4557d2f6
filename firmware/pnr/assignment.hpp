// The Hungarian method.
#pragma once

#include <limits>
#include <vector>

namespace quadrille::pnr {

// A column for each row, all different, at the least sum of `cost(row, column)`. Needs rows <=
// columns.
template <typename Cost>
std::vector<int> least_cost_assignment(int rows, int columns, Cost cost) {
  constexpr double kFar = std::numeric_limits<double>::max();
  std::vector<double> row_prices(rows);
  std::vector<double> column_prices(columns + 1);
  std::vector<int> holders(columns + 1, -1);  // the last is where each search starts
  for (int row = 0; row < rows; ++row) {
    std::vector<double> gaps(columns, kFar);
    std::vector<int> previous(columns);
    std::vector<bool> reached(columns + 1);
    int at = columns;
    for (holders[at] = row; holders[at] >= 0;) {
      reached[at] = true;
      int nearest = -1;
      for (int c = 0; c < columns; ++c) {
        if (reached[c]) {
          continue;
        }
        const double gap = cost(holders[at], c) - row_prices[holders[at]] - column_prices[c];
        if (gap < gaps[c]) {
          gaps[c] = gap;
          previous[c] = at;
        }
        nearest = nearest < 0 || gaps[c] < gaps[nearest] ? c : nearest;
      }
      const double step = gaps[nearest];
      for (int c = 0; c <= columns; ++c) {
        if (reached[c]) {
          row_prices[holders[c]] += step;
          column_prices[c] -= step;
        } else {
          gaps[c] -= step;
        }
      }
      at = nearest;
    }
    for (; at != columns; at = previous[at]) {
      holders[at] = holders[previous[at]];
    }
  }
  std::vector<int> chosen(rows);
  for (int c = 0; c < columns; ++c) {
    if (holders[c] >= 0) {
      chosen[holders[c]] = c;
    }
  }
  return chosen;
}

}  // namespace quadrille::pnr
