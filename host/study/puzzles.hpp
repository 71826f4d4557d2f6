// Test positions from EPD, and what counts as solving them.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "formats/epd.hpp"
#include "search/score.hpp"

namespace quadrille::study {

struct Puzzle {
  int line = 0;
  std::string id{};
  Position position{};
  std::vector<Move> best{};
  std::vector<Move> avoid{};
  std::optional<int> mate{};  ///< in at most this many moves; negative for being mated

  /// Every condition that the record states must hold.
  [[nodiscard]] bool solved_by(Move move, Score score) const;
  /// Such as "Ra8# or Rb8#", "not Qxb2" or "mate in 3".
  [[nodiscard]] std::string goal() const;
};

/// Throws InputError.
Puzzle puzzle_of(const EpdRecord& record);

}  // namespace quadrille::study
