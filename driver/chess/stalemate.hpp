#pragma once

#include "quadrille/position.hpp"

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

}  // namespace quadrille
