#pragma once

#include <algorithm>
#include <array>

#include "chess/material_key.hpp"
#include "search/history.hpp"
#include "search/score.hpp"

namespace quadrille {

/// Correction history: how far this game's search scores have differed from the static evaluation,
/// in positions that share a key with this one. It makes up for some of what the evaluation
/// cannot see.
class CorrectionHistory {
 public:
  [[nodiscard]] Score of(const Position& position, Continuation continuation) const {
    const Slots slots = slots_of(position, continuation);
    int sum = 0;
    for (std::size_t table = 0; table < kTables; ++table) {
      sum += corrections_[table][slots[table]][position.mover()];
    }
    return sum / kGrain;
  }

  /// `error` is what was left after the correction.
  void update(const Position& position, Continuation continuation, int depth, Score error) {
    const Slots slots = slots_of(position, continuation);
    const int step = std::clamp(2 * error * depth, -kHistoryLimit / 4, kHistoryLimit / 4);
    for (std::size_t table = 0; table < kTables; ++table) {
      add_with_gravity(corrections_[table][slots[table]][position.mover()], step);
    }
  }

 private:
  static constexpr std::size_t kTables = 5;
  static constexpr unsigned kSlotBits = 13;
  static constexpr int kGrain = 160;
  using Slots = std::array<std::size_t, kTables>;

  static std::size_t slot(std::uint64_t first, std::uint64_t second) {
    const std::uint64_t mixed = first * 0x9e3779b97f4a7c15 + second;
    return (mixed ^ mixed >> 32U) * 0xbf58476d1ce4e5b9 >> (64 - kSlotBits);
  }

  /// The keys: pawns, each side's non-pawns, material, and the last two moves.
  static Slots slots_of(const Position& position, Continuation continuation) {
    const Bitboard pawns = position.pieces(Pawn);
    const auto non_pawns = [&](Color color) {
      return slot(position.pieces(color) & ~pawns,
                  position.pieces(color) & position.straight_sliders());
    };
    return {slot(pawns, pawns & position.pieces(White)), non_pawns(White), non_pawns(Black),
            slot(material_key(position), 0), slot(continuation[0], continuation[1])};
  }

  std::array<std::array<std::array<std::int16_t, 2>, 1U << kSlotBits>, kTables> corrections_{};
};

}  // namespace quadrille
