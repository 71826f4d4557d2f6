// Tapered piece-square tables. The search knows only Evaluator and its opaque Accumulator.
#pragma once

#include <array>
#include <cstdint>

#include "quadrille/position.hpp"
#include "search/score.hpp"

namespace quadrille {

/// What a piece is worth on a square, material included, at both ends of the game.
struct Weight {
  std::int16_t opening = 0;
  std::int16_t ending = 0;
};

/// By kind, from pawn to king, and by square as the piece's owner sees it.
using Weights = std::array<std::array<Weight, 64>, 6>;

/// Material, with a pull towards the centre, pawns forward and the king at home.
Weights plain_weights();

class Evaluator {
 public:
  /// A position's sums for the side to move, kept up to date move by move.
  struct Accumulator {
    int opening = 0;
    int ending = 0;
    int phase = 0;

    bool operator==(const Accumulator&) const = default;
  };

  explicit Evaluator(const Weights& weights = plain_weights()) : weights_(weights) {}

  [[nodiscard]] Accumulator accumulate(const Position& position) const;
  /// `sums` belong to `position`; the result belongs to the position after `move`.
  [[nodiscard]] Accumulator after(Accumulator sums, const Position& position,
                                  FlaggedMove move) const;
  [[nodiscard]] static Score score(const Accumulator& sums);

 private:
  /// `presence` is 1 to add the piece or -1 to remove it; `side` is 1 for the mover's, else -1.
  void change(Accumulator& sums, int presence, int side, Kind kind, Square owners_square) const;

  Weights weights_;
};

}  // namespace quadrille
