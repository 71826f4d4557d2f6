// The rules that draw a game, as a search job applies them.
#pragma once

#include <cstdint>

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

/// A piece's share of a job's repetition keys. `second` if its owner moves second in the job.
constexpr std::uint32_t piece_key(bool second, Kind kind, Square owners_square) {
  std::uint32_t key = (second ? 512U : 0U) + 64U * kind + owners_square;
  for (int round = 0; round < wire::kKeyRounds; ++round) {
    key *= static_cast<std::uint32_t>(wire::kKeyMultiplier);
    key ^= key >> 15U;
  }
  return key;
}

/// The key by which a job at `root` knows `earlier`, which has the same pawns and rights.
inline std::uint32_t repetition_key(const Position& root, const Position& earlier) {
  std::uint32_t key = 0;
  for (const Color color : {White, Black}) {
    for (const Kind kind : {Knight, Bishop, Rook, Queen, King}) {
      for (const Square square : Squares(root.pieces(color, kind) ^ earlier.pieces(color, kind))) {
        key ^= piece_key(color != root.mover(), kind, relative(color, square));
      }
    }
  }
  return key;
}

/// Whether the mover has more than king and pawns, without which zugzwang spoils null move pruning.
inline bool has_pieces(const Position& position) {
  return several(position.pieces(position.mover()) & ~position.pieces(Pawn));
}

}  // namespace quadrille
