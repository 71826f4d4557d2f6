#pragma once

#include <array>
#include <vector>

#include "quadrille/position.hpp"

namespace quadrille {

/// What the array's own signals say of a position, on the board as White sees it.
struct ArrayView {
  /// The change of square for each direction, clockwise from north.
  static constexpr std::array<int, 8> kSteps = {8, 9, 1, -7, -8, -9, -1, 7};
  /// For each direction, the squares at which a ray arrives.
  using Rays = std::array<Bitboard, 8>;

  /// One side's scan of the position.
  struct Scan {
    Rays threats{};  ///< of the other side's sliders; they x-ray the king
    Rays sights{};   ///< of the king, as a slider
    Rays reaches{};  ///< of this side's sliders, within their pins
    /// By direction modulo four: squares where a sight meets a threat.
    std::array<Bitboard, 4> lines{};
    Bitboard attacked = 0;
    Bitboard checkers = 0;
  };

  Scan mover, enemy;
  Bitboard pinned = 0;
  Bitboard targets = 0;           ///< of legal moves, but for castling and en passant
  Bitboard checking_squares = 0;  ///< seen by the enemy king, as a queen or a knight
  Bitboard discoverers = 0;       ///< the mover's pieces that block their own sliders from it
  std::vector<FlaggedMove> moves;
};

}  // namespace quadrille
