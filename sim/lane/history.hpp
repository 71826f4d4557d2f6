#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "quadrille/position.hpp"

namespace quadrille::lane {

/// A plane of squares for each kind of piece, the pawn's first.
using Planes = std::array<Bitboard, 6>;

/// A context's history heuristic, by piece and target. Counters of 9 bits are in block RAM. The
/// array sees only each counter's level, of 3 bits, which LUT RAM holds for all squares at once.
class History {
 public:
  static constexpr int kLevelBits = 3;
  using Levels = std::array<Planes, kLevelBits>;  ///< the highest bit first
  static constexpr int kCounters = 2 * 6 * 64;

  /// A counter of 0 is at level 4.
  static constexpr Levels kBlank = [] {
    Levels levels{};
    levels[0].fill(~Bitboard{0});
    return levels;
  }();

  [[nodiscard]] const Levels& levels(Color mover) const { return levels_[mover]; }
  /// A counter's usual value at a level.
  static constexpr int value_of(int level) {
    constexpr std::array<int, 1U << kLevelBits> kValues = {-150, -66, -26, -6, 0, 18, 60, 150};
    return kValues[level];
  }

  /// With gravity, so that old bonuses fade.
  void update(Color mover, Kind kind, Square target, int bonus) {
    std::int16_t& counter = counters_[mover][kind - Pawn][target];
    counter = static_cast<std::int16_t>(
        std::clamp(counter + bonus - counter * std::abs(bonus) / 256, -255, 255));
    const int level = level_of(counter);
    for (int place = 0; place < kLevelBits; ++place) {
      Bitboard& plane = levels_[mover][place][kind - Pawn];
      plane = (plane & ~bit(target)) | Bitboard{level >> (kLevelBits - 1 - place) & 1U} << target;
    }
  }

 private:
  static constexpr int level_of(int counter) {
    int level = 0;
    for (const int least : {-96, -40, -12, 0, 8, 32, 96}) {
      level += counter >= least ? 1 : 0;
    }
    return level;
  }

  std::array<Levels, 2> levels_ = {kBlank, kBlank};
  std::array<std::array<std::array<std::int16_t, 64>, 6>, 2> counters_{};
};

}  // namespace quadrille::lane
