// The squares that pieces attack.
#pragma once

#include <array>

#include "quadrille/board.hpp"

namespace quadrille {
namespace detail {

/// Sliders use kindergarten bitboards: a multiplication gathers the six inner squares of a line
/// into an index. The tables fit the first-level cache and need no special instructions.
struct AttackTables {
  struct Lines {
    Bitboard rank, rising, falling;
  };
  template <typename T>
  using BySquare = std::array<T, 64>;

  std::array<BySquare<Bitboard>, 2> pawn;
  BySquare<Bitboard> knight;
  BySquare<Bitboard> king;
  BySquare<Bitboard> diagonals;
  BySquare<Lines> lines;
  std::array<std::array<Bitboard, 64>, 8> across;  ///< by file: the files reached, on every rank
  std::array<std::array<Bitboard, 64>, 8> along;   ///< by rank: the ranks reached, on the a-file
  BySquare<BySquare<Bitboard>> between;
  BySquare<BySquare<Bitboard>> through;
};

extern const AttackTables kAttacks;

constexpr Bitboard across_index(Bitboard line) { return (line * (kFileA << 1U)) >> 58U; }
constexpr Bitboard along_index(Bitboard on_file_a) {
  return ((on_file_a & kFileA & ~kBackRanks) * 0x0080402010080400) >> 58U;
}

inline Bitboard slide_across(Square from, Bitboard line, Bitboard occupied) {
  return kAttacks.across[file_of(from)][across_index(occupied & line)] & line;
}

}  // namespace detail

inline Bitboard pawn_attacks(Color color, Square from) {
  return detail::kAttacks.pawn[color][from];
}
inline Bitboard knight_attacks(Square from) { return detail::kAttacks.knight[from]; }
inline Bitboard king_attacks(Square from) { return detail::kAttacks.king[from]; }

inline Bitboard bishop_attacks(Square from, Bitboard occupied) {
  const auto& lines = detail::kAttacks.lines[from];
  return detail::slide_across(from, lines.rising, occupied) |
         detail::slide_across(from, lines.falling, occupied);
}

inline Bitboard rook_attacks(Square from, Bitboard occupied) {
  const int file = file_of(from);
  return detail::slide_across(from, detail::kAttacks.lines[from].rank, occupied) |
         detail::kAttacks.along[rank_of(from)][detail::along_index(occupied >> file)] << file;
}

/// A bishop's attacks on an empty board.
inline Bitboard diagonals(Square from) { return detail::kAttacks.diagonals[from]; }
/// A rook's attacks on an empty board.
inline Bitboard straights(Square from) {
  return (kFileA << file_of(from)) ^ rank_squares(White, rank_of(from));
}

/// The squares strictly between two squares on one line; empty if they share none.
inline Bitboard between(Square a, Square b) { return detail::kAttacks.between[a][b]; }
/// The whole line through two squares; empty if they share none.
inline Bitboard line_through(Square a, Square b) { return detail::kAttacks.through[a][b]; }

/// Any kind but a pawn.
inline Bitboard piece_attacks(Kind kind, Square from, Bitboard occupied) {
  switch (kind) {
    case Knight: return knight_attacks(from);
    case Bishop: return bishop_attacks(from, occupied);
    case Rook: return rook_attacks(from, occupied);
    case Queen: return bishop_attacks(from, occupied) | rook_attacks(from, occupied);
    default: return king_attacks(from);
  }
}

}  // namespace quadrille
