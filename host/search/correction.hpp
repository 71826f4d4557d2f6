#pragma once

#include <algorithm>
#include <array>

#include "search/history.hpp"
#include "search/material_key.hpp"
#include "search/score.hpp"

namespace quadrille {

/// How far searches in this game have differed from the evaluation, in positions that share
/// something with this one. It makes up for much that piece-square tables cannot see.
class Correction {
 public:
  [[nodiscard]] Score of(const Position& position, Approach approach) const {
    const Slots slots = slots_of(position, approach);
    int sum = 0;
    for (std::size_t trait = 0; trait < kTraits; ++trait) {
      sum += errors_[trait][slots[trait]][position.mover()];
    }
    return sum / kGrain;
  }

  /// What is expected to hold some plies on, where pawns will have moved least. The shares are
  /// fitted to the gap between a job's score and the host's.
  [[nodiscard]] Score lasting(const Position& position) const {
    constexpr std::array<int, kTraits> kThirds = {2, 1, 1, 1, 0};
    const Slots slots = slots_of(position, {});
    int sum = 0;
    for (std::size_t trait = 0; trait < kTraits; ++trait) {
      sum += kThirds[trait] * errors_[trait][slots[trait]][position.mover()];
    }
    return sum / (3 * kGrain);
  }

  /// `error` is what was left after the correction.
  void learn(const Position& position, Approach approach, int depth, Score error) {
    const Slots slots = slots_of(position, approach);
    const int step = std::clamp(2 * error * depth, -kHistoryLimit / 4, kHistoryLimit / 4);
    for (std::size_t trait = 0; trait < kTraits; ++trait) {
      nudge(errors_[trait][slots[trait]][position.mover()], step);
    }
  }

 private:
  static constexpr std::size_t kTraits = 5;
  static constexpr unsigned kSlotBits = 13;
  static constexpr int kGrain = 160;
  using Slots = std::array<std::size_t, kTraits>;

  static std::size_t slot(std::uint64_t first, std::uint64_t second) {
    const std::uint64_t mixed = first * 0x9e3779b97f4a7c15 + second;
    return (mixed ^ mixed >> 32U) * 0xbf58476d1ce4e5b9 >> (64 - kSlotBits);
  }

  /// The pawns, each side's other men, the material, and the last two moves.
  static Slots slots_of(const Position& position, Approach approach) {
    const Bitboard pawns = position.pieces(Pawn);
    const auto officers = [&](Color color) {
      return slot(position.pieces(color) & ~pawns,
                  position.pieces(color) & position.straight_sliders());
    };
    return {slot(pawns, pawns & position.pieces(White)), officers(White), officers(Black),
            slot(material_key(position), 0), slot(approach[0], approach[1])};
  }

  std::array<std::array<std::array<std::int16_t, 2>, 1U << kSlotBits>, kTraits> errors_{};
};

}  // namespace quadrille
