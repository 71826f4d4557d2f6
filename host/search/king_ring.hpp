#pragma once

#include "chess/pawn_cover.hpp"
#include "quadrille/position.hpp"

namespace quadrille {

/// Whether two of `attacker`'s men bear on the squares round the enemy king, so that the evaluation
/// may be blind to a mate. Pawns count as one.
inline bool attacks_king_ring(const Position& board, Color attacker) {
  const Bitboard ring = king_attacks(board.king(!attacker));
  int men = (pawn_cover(board, attacker) & ring) != 0 ? 1 : 0;
  for (const Square from : Squares(board.pieces(attacker) & ~board.pieces(Pawn))) {
    men += (piece_attacks(board.kind_at(from), from, board.occupied()) & ring) != 0 ? 1 : 0;
  }
  return men >= 2;
}

}  // namespace quadrille
