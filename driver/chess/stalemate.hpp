#pragma once

#include "chess/legality.hpp"

namespace quadrille {

/// A quick test that clears nearly every position: only a man on a line with its king can be
/// pinned. The mover must not be in check.
inline bool may_be_stalemate(const Position& position) {
  const Color us = position.mover();
  const Square king = position.king(us);
  const Bitboard free = position.pieces(us) & ~(diagonals(king) | straights(king) | bit(king));
  const Bitboard pawns = position.pieces(Pawn);
  if ((std::rotl(free & pawns, forward(us)) & ~position.occupied()) != 0) {
    return false;
  }
  Bitboard reached = 0;
  for (const Square from : Squares(free & ~pawns)) {
    reached |= piece_attacks(position.kind_at(from), from, position.occupied());
  }
  return (reached & ~position.pieces(us)) == 0;
}

/// Whether the mover has a legal move.
inline bool can_move(const Position& position) {
  const Legality rules(position);
  const Color us = position.mover();
  for (const Square to : Squares(king_attacks(rules.king()) & ~position.pieces(us))) {
    if (rules.king_targets(bit(to)) != 0) {
      return true;
    }
  }
  const PawnTargets pawns = rules.pawn_targets(position.pieces(us, Pawn));
  Bitboard targets = pawns.steps | pawns.double_steps | pawns.toward_a | pawns.toward_h;
#pragma GCC unroll 4
  for (const Kind kind : {Knight, Bishop, Rook, Queen}) {
    for (const Square from : Squares(position.pieces(us, kind))) {
      targets |= rules.piece_targets(kind, from);
    }
  }
  return targets != 0 || position.en_passant_capturers() != 0 || rules.castling_rooks() != 0;
}

inline bool is_checkmate(const Position& position) {
  return position.checkers() != 0 && !can_move(position);
}

}  // namespace quadrille
