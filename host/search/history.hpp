// What one searcher has learned about quiet moves in a game.
#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>

#include "quadrille/position.hpp"

namespace quadrille {

/// A piece of either colour arriving on a square.
using Arrival = int;
inline constexpr int kArrivals = 2 * 6 * 64;
/// Stands for a null move or none: no white pawn arrives on a1.
inline constexpr Arrival kNoArrival = 0;

inline Arrival arrival_of(const Position& position, Move move) {
  return (6 * position.mover() + position.kind_at(move.from()) - Pawn) * 64 + move.to();
}

/// The two moves that led to a position, the later first.
using Approach = std::array<Arrival, 2>;

inline constexpr int kHistoryLimit = 1 << 14;

/// A step shrinks as the value nears its limit, so old lessons fade.
inline void nudge(std::int16_t& value, int step) {
  value = static_cast<std::int16_t>(value + step - value * std::abs(step) / kHistoryLimit);
}

class History {
 public:
  /// How well a quiet move has done, alone and after each move of the approach.
  [[nodiscard]] int merit(const Position& position, Approach approach, Move move) const {
    const Arrival arrival = arrival_of(position, move);
    return alone_[position.mover()][move.bits()] + after_[approach[0]][arrival] +
           after_[approach[1]][arrival];
  }

  void reward(const Position& position, Approach approach, Move move, int bonus) {
    const Arrival arrival = arrival_of(position, move);
    nudge(alone_[position.mover()][move.bits()], bonus);
    nudge(after_[approach[0]][arrival], bonus);
    nudge(after_[approach[1]][arrival], bonus);
  }

 private:
  std::array<std::array<std::int16_t, 64 * 64>, 2> alone_{};
  std::array<std::array<std::int16_t, kArrivals>, kArrivals> after_{};
};

}  // namespace quadrille
