#include "search/evaluation.hpp"

#include <algorithm>

namespace quadrille {
namespace {

constexpr std::array<int, King + 1> kPhase = {0, 0, 1, 1, 2, 4, 0};
constexpr int kOpeningPhase = 24;

Weight plain_weight(Kind kind, Square square) {
  constexpr std::array<int, King + 1> kMaterial = {0, 100, 320, 330, 500, 950, 0};
  constexpr std::array<int, King + 1> kCentreOpening = {0, 4, 10, 5, 1, 1, -10};
  constexpr std::array<int, King + 1> kCentreEnding = {0, 0, 8, 4, 0, 5, 12};
  const int file = file_of(square);
  const int rank = rank_of(square);
  const int centrality = std::min(file, 7 - file) + std::min(rank, 7 - rank) - 3;
  int opening = kMaterial[kind] + kCentreOpening[kind] * centrality;
  int ending = kMaterial[kind] + kCentreEnding[kind] * centrality;
  if (kind == Pawn) {
    opening += (rank - 1) * (rank - 1);
    ending += 4 * (rank - 1) * (rank - 1);
  } else if (kind == King) {
    opening -= 15 * rank;
  }
  return {static_cast<std::int16_t>(opening), static_cast<std::int16_t>(ending)};
}

}  // namespace

Weights plain_weights() {
  Weights weights;
  for (const Kind kind : {Pawn, Knight, Bishop, Rook, Queen, King}) {
    for (Square square = 0; square < 64; ++square) {
      weights[kind - Pawn][square] = plain_weight(kind, square);
    }
  }
  return weights;
}

void Evaluator::change(Accumulator& sums, int presence, int side, Kind kind,
                       Square owners_square) const {
  const Weight weight = weights_[kind - Pawn][owners_square];
  sums.opening += presence * side * weight.opening;
  sums.ending += presence * side * weight.ending;
  sums.phase += presence * kPhase[kind];
}

Evaluator::Accumulator Evaluator::accumulate(const Position& position) const {
  Accumulator sums;
  for (const Color color : {White, Black}) {
    for (const Square square : Squares(position.pieces(color))) {
      change(sums, 1, color == position.mover() ? 1 : -1, position.kind_at(square),
             relative(color, square));
    }
  }
  return sums;
}

Evaluator::Accumulator Evaluator::after(Accumulator sums, const Position& position,
                                        FlaggedMove move) const {
  const Move seen = move.move().relative_to(position.mover());
  const Kind kind = position.kind_at(move.move().from());
  change(sums, -1, 1, kind, seen.from());
  if (move.castle()) {
    const CastlingSquares landing = castling_squares(seen.from(), seen.to());
    change(sums, -1, 1, Rook, seen.to());
    change(sums, 1, 1, Rook, landing.rook);
    change(sums, 1, 1, King, landing.king);
  } else {
    change(sums, 1, 1, seen.promotion() == NoKind ? kind : seen.promotion(), seen.to());
  }
  if (move.en_passant()) {
    change(sums, -1, -1, Pawn, relative(Black, seen.to() - 8));
  } else if (move.capture()) {
    change(sums, -1, -1, position.kind_at(move.move().to()), relative(Black, seen.to()));
  }
  return {-sums.opening, -sums.ending, sums.phase};
}

Score Evaluator::score(const Accumulator& sums) {
  const int phase = std::min(sums.phase, kOpeningPhase);
  return (sums.opening * phase + sums.ending * (kOpeningPhase - phase)) / kOpeningPhase;
}

}  // namespace quadrille
