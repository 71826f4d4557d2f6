#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "endgame/table.hpp"
#include "rules/program.hpp"

namespace quadrille::rules {

/// The fitness cases: KRK's positions with Black to move, class after class.
struct Cases {
  struct Class {
    std::size_t size;
    std::size_t end_word;  ///< in a Set, where each class starts a new word
  };
  /// A bit for each case.
  using Set = std::vector<std::uint64_t>;

  /// The classes are the moves to mate, and draws are left out. With `only`, class 1 is that
  /// distance, and class 0 is every other position.
  Cases(const endgame::Table& table, std::optional<int> only);

  std::vector<Class> classes;
  Set all;
  /// From 1 to 8. Each has a byte for each bit of a Set.
  std::array<std::vector<std::uint8_t>, kCoordinates> coordinates;
};

}  // namespace quadrille::rules
