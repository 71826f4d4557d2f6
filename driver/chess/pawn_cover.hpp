#pragma once

#include "quadrille/position.hpp"

namespace quadrille {

/// Every square that a pawn of `color` attacks.
inline Bitboard pawn_cover(const Position& position, Color color) {
  const Bitboard ahead = std::rotl(position.pieces(color, Pawn), forward(color));
  return (ahead & ~kFileA) >> 1U | (ahead & ~kFileH) << 1U;
}

}  // namespace quadrille
