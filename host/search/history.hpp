// The history heuristic for quiet moves: butterfly and continuation histories.
#pragma once

#include <array>
#include <cassert>
#include <cstdint>
#include <cstdlib>

#include "quadrille/position.hpp"

namespace quadrille {

/// A move, by its coloured piece and its target square.
using PieceTo = int;
inline constexpr int kPieceTos = 2 * 6 * 64;
/// For a null move or none: no white pawn moves to a1.
inline constexpr PieceTo kNoPieceTo = 0;

inline PieceTo piece_to(const Position& position, Move move) {
  return (6 * position.mover() + position.kind_at(move.from()) - Pawn) * 64 + move.to();
}

/// The two moves that led to a position, the later first.
using Continuation = std::array<PieceTo, 2>;

inline constexpr int kHistoryLimit = 1 << 14;

/// History gravity: a bonus shrinks as the value nears its limit, so old ones fade.
inline void add_with_gravity(std::int16_t& value, int bonus) {
  assert(std::abs(bonus) <= kHistoryLimit);
  value = static_cast<std::int16_t>(value + bonus - value * std::abs(bonus) / kHistoryLimit);
  assert(std::abs(value) <= kHistoryLimit);
}

/// What picks a move's counters, beside the move.
struct HistoryKeys {
  Continuation continuation;
  Bitboard attacked;  ///< by the enemy
};

class QuietHistory {
 public:
  [[nodiscard]] int score(const Position& position, HistoryKeys keys, Move move) const {
    const PieceTo index = piece_to(position, move);
    return butterfly_[board_of(position, keys, move)][move.bits()] +
           continuation_[keys.continuation[0]][index] + continuation_[keys.continuation[1]][index];
  }

  void update(const Position& position, HistoryKeys keys, Move move, int bonus) {
    const PieceTo index = piece_to(position, move);
    add_with_gravity(butterfly_[board_of(position, keys, move)][move.bits()], bonus);
    add_with_gravity(continuation_[keys.continuation[0]][index], bonus);
    add_with_gravity(continuation_[keys.continuation[1]][index], bonus);
  }

 private:
  /// A butterfly board for each mover, and for whether each end of the move is attacked.
  static int board_of(const Position& position, HistoryKeys keys, Move move) {
    return 4 * position.mover() + (contains(keys.attacked, move.from()) ? 2 : 0) +
           (contains(keys.attacked, move.to()) ? 1 : 0);
  }

  std::array<std::array<std::int16_t, 64 * 64>, 8> butterfly_{};
  std::array<std::array<std::int16_t, kPieceTos>, kPieceTos> continuation_{};
};

}  // namespace quadrille
