// Tapered piece-square tables, to which the network adds.
#pragma once

#include <algorithm>
#include <array>

#include "quadrille/position.hpp"
#include "quadrille/score.hpp"
#include "quadrille/weights.hpp"

namespace quadrille {

class TableEvaluator {
 public:
  /// What each kind adds to the phase, which is kOpeningPhase with all pieces on the board.
  static constexpr std::array<int, King + 1> kPhase = {0, 0, 1, 1, 2, 4, 0};
  static constexpr int kOpeningPhase = 24;
  /// No weights can make a score look like a mate.
  static constexpr Score kLimit = wire::kMaxEvaluation;

  /// The piece-square totals of a position, for the side to move, updated incrementally.
  struct Accumulator {
    int opening = 0;
    int ending = 0;
    int phase = 0;

    bool operator==(const Accumulator&) const = default;
  };

  explicit TableEvaluator(const Weights& weights) : weights_(weights) {}

  [[nodiscard]] const Weights& weights() const { return weights_; }

  [[nodiscard]] Accumulator accumulate(const Position& position) const {
    Accumulator accumulator;
    for (const Color color : {White, Black}) {
      for (const Square square : Squares(position.pieces(color))) {
        change(accumulator, 1, color == position.mover() ? 1 : -1, position.kind_at(square),
               relative(color, square));
      }
    }
    return accumulator;
  }

  /// `accumulator` belongs to `position`; the result belongs to the position after `move`.
  [[nodiscard]] Accumulator after(Accumulator accumulator, const Position& position,
                                  FlaggedMove move) const {
    const Square from = relative(position.mover(), move.move().from());
    const Square to = relative(position.mover(), move.move().to());
    const Kind kind = position.kind_at(move.move().from());
    const Kind promotion = move.move().promotion();
    change(accumulator, -1, 1, kind, from);
    if (move.castle()) [[unlikely]] {
      const CastlingSquares landing = castling_squares(from, to);
      change(accumulator, -1, 1, Rook, to);
      change(accumulator, 1, 1, Rook, landing.rook);
      change(accumulator, 1, 1, King, landing.king);
    } else {
      change(accumulator, 1, 1, promotion == NoKind ? kind : promotion, to);
    }
    if (move.en_passant()) [[unlikely]] {
      change(accumulator, -1, -1, Pawn, relative(Black, to - 8));
    } else if (move.capture()) {
      change(accumulator, -1, -1, position.kind_at(move.move().to()), relative(Black, to));
    }
    return after_null_move(accumulator);
  }

  [[nodiscard]] static Accumulator after_null_move(const Accumulator& accumulator) {
    return {-accumulator.opening, -accumulator.ending, accumulator.phase};
  }

  [[nodiscard]] Score score(const Accumulator& accumulator, Score bias = 0) const {
    return std::clamp(blend(accumulator) + weights_.tempo + bias, -kLimit, kLimit);
  }

  /// The grade of a position that is known to be drawn.
  [[nodiscard]] static Score draw_score(const Accumulator& accumulator) {
    return std::clamp(blend(accumulator) / wire::kDrawStep, -kDrawBand, kDrawBand);
  }

 private:
  static int blend(const Accumulator& accumulator) {
    const int phase = std::min(accumulator.phase, kOpeningPhase);
    return (accumulator.opening * phase + accumulator.ending * (kOpeningPhase - phase)) /
           kOpeningPhase;
  }

  /// `presence` is 1 to add the piece or -1 to remove it; `side` is 1 for the mover's, else -1.
  void change(Accumulator& accumulator, int presence, int side, Kind kind,
              Square owners_square) const {
    const Weight weight = weights_.squares[kind - Pawn][owners_square];
    accumulator.opening += presence * side * weight.opening;
    accumulator.ending += presence * side * weight.ending;
    accumulator.phase += presence * kPhase[kind];
  }

  Weights weights_;
};

}  // namespace quadrille
