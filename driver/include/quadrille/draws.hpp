// The rules that draw a game.
#pragma once

#include "quadrille/position.hpp"

namespace quadrille {

inline constexpr int kFiftyMovePlies = wire::kFiftyMovePlies;

/// No series of moves can mate: there is at most one knight, or only bishops on one colour.
inline bool is_dead(const Position& position) {
  constexpr Bitboard kDarkSquares = 0xaa55aa55aa55aa55;
  if ((position.pieces(Pawn) | position.straight_sliders()) != 0) {
    return false;
  }
  const Bitboard bishops = position.pieces(Bishop);
  return position.pieces(Knight) != 0
             ? !several(position.pieces(Knight) | bishops)
             : (bishops & kDarkSquares) == 0 || (bishops & ~kDarkSquares) == 0;
}

/// Whether the mover has more than king and pawns, without which zugzwang spoils null move pruning.
inline bool has_pieces(const Position& position) {
  return several(position.pieces(position.mover()) & ~position.pieces(Pawn));
}

}  // namespace quadrille
