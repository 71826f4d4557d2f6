#include "style/traits.hpp"

#include <algorithm>

#include "chess/pawn_cover.hpp"
#include "chess/see.hpp"

namespace quadrille::style {
namespace {

/// What one side's men attack.
struct Reach {
  int king_pressure = 0;
  int space = 0;
  int mobility = 0;
};

Reach reach_of(const Position& position, Color side) {
  const Bitboard ring = king_attacks(position.king(!side));
  const Bitboard far_half = side == White ? ~Bitboard{0} << 32U : ~Bitboard{0} >> 32U;
  const Bitboard open = ~position.pieces(side) & ~pawn_cover(position, !side);
  Bitboard covered = pawn_cover(position, side);
  Reach reach = {.king_pressure = std::popcount(covered & ring)};
  for (const Kind kind : {Knight, Bishop, Rook, Queen}) {
    for (const Square from : Squares(position.pieces(side, kind))) {
      const Bitboard attacks = piece_attacks(kind, from, position.occupied());
      covered |= attacks;
      reach.king_pressure += std::popcount(attacks & ring);
      reach.mobility += std::popcount(attacks & open);
    }
  }
  reach.space = std::popcount(covered & far_half);
  return reach;
}

bool attacks_dearer_piece(const Position& after, Square square) {
  const Color side = after.color_at(square);
  const Kind kind = after.kind_at(square);
  const Bitboard attacks =
      kind == Pawn ? pawn_attacks(side, square) : piece_attacks(kind, square, after.occupied());
  bool found = false;
  for (const Square target : Squares(kind == King ? 0 : attacks & after.pieces(!side))) {
    found = found || kSeeValue[after.kind_at(target)] > kSeeValue[kind];
  }
  return found;
}

bool is_passed(const Position& position, Square pawn) {
  const Color side = position.color_at(pawn);
  bool passed = true;
  for (const Square other : Squares(position.pieces(!side, Pawn))) {
    passed = passed && (std::abs(file_of(other) - file_of(pawn)) > 1 ||
                        rank_of(relative(side, other)) <= rank_of(relative(side, pawn)));
  }
  return passed;
}

int steps_from_centre(Square square) {
  const auto steps = [](int line) { return std::max(3 - line, line - 4); };
  return steps(file_of(square)) + steps(rank_of(square));
}

}  // namespace

Traits traits_of(const Position& position, FlaggedMove move) {
  const Color us = position.mover();
  const Square from = move.move().from();
  const Square to = move.move().to();
  const Kind kind = position.kind_at(from);
  const Kind victim = victim_of(position, move);
  const Position after = position.after(move.move());
  const Reach was = reach_of(position, us);
  const Reach is = reach_of(after, us);

  const bool is_piece = kind != Pawn && kind != King;
  const bool pushes = kind == Pawn && !move.capture();
  const bool trades = is_piece && kSeeValue[victim] == kSeeValue[kind] &&
                      after.attackers(!us, to, after.occupied()) != 0;
  const bool storms = pushes && position.pieces(us, Queen) != 0 && rank_of(relative(us, to)) >= 3 &&
                      std::abs(file_of(to) - file_of(position.king(!us))) <= 1;
  // A capture changes these counts by what it removes, which `captures` covers.
  const int restraint =
      move.capture() ? 0 : reach_of(position, !us).mobility - reach_of(after, !us).mobility;
  const auto one_if = [](bool holds) { return holds ? 1.0 : 0.0; };
  return {
      one_if(move.check()),
      one_if(move.discovered_check()),
      one_if(move.capture()),
      one_if(trades),
      one_if(trades && kind == Queen),
      one_if(!see_ge(position, move, 0)),
      one_if(!move.castle() && attacks_dearer_piece(after, to)),
      (is.king_pressure - was.king_pressure) / 2.0,
      one_if(storms),
      (is.space - was.space) / 3.0,
      (is.mobility - was.mobility) / 5.0,
      restraint / 3.0,
      is_piece ? (steps_from_centre(from) - steps_from_centre(to)) / 2.0 : 0,
      one_if((kind == Knight || kind == Bishop) && contains(rank_squares(us, 0), from)),
      one_if(move.castle()),
      one_if(is_piece && rank_of(relative(us, to)) < rank_of(relative(us, from))),
      one_if(pushes),
      one_if(kind == King && !move.castle()),
      one_if(kind == Queen),
      one_if(kind == Rook && file_of(from) != file_of(to) &&
             (position.pieces(us, Pawn) & kFileA << file_of(to)) == 0),
      one_if(pushes && is_passed(after, to)),
      one_if(is_piece && !move.capture() &&
             position.attackers(!us, from, position.occupied()) != 0),
      one_if(pushes && position.pieces(!us, Queen) != 0 &&
             contains(king_attacks(position.king(us)), from)),
      one_if(trades && kind == Bishop && victim == Knight),
  };
}

}  // namespace quadrille::style
