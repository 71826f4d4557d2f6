// Squares, pieces and sets of squares.
#pragma once

#include <bit>
#include <cstdint>
#include <string>

namespace quadrille {

/// 8 * rank + file, so a1 is 0 and h8 is 63.
using Square = int;
/// One bit for each square.
using Bitboard = std::uint64_t;

enum Color : std::uint8_t { White, Black };
/// The values are the wire's piece codes.
enum Kind : std::uint8_t { NoKind, Pawn, Knight, Bishop, Rook, Queen, King };

inline constexpr Square kNoSquare = 64;
inline constexpr Bitboard kFileA = 0x0101010101010101;
inline constexpr Bitboard kFileH = kFileA << 7U;
inline constexpr Bitboard kBackRanks = 0xff000000000000ff;

constexpr Color operator!(Color color) { return color == White ? Black : White; }

constexpr int file_of(Square square) { return square & 7; }
constexpr int rank_of(Square square) { return square >> 3; }
constexpr Square square_at(int file, int rank) { return 8 * rank + file; }
/// The square as `color` sees it when playing up the board. It is its own inverse.
constexpr Square relative(Color color, Square square) { return square ^ (56 * color); }
/// The change of square when a pawn of `color` steps forward.
constexpr int forward(Color color) { return color == White ? 8 : -8; }

constexpr Bitboard bit(Square square) { return Bitboard{1} << square; }
constexpr bool contains(Bitboard squares, Square square) { return ((squares >> square) & 1U) != 0; }
constexpr bool several(Bitboard squares) { return (squares & (squares - 1)) != 0; }
/// Cheaper than a count, on a processor that has no instruction for one.
constexpr bool at_most(int most, Bitboard squares) {
  for (; most > 0; --most) {
    squares &= squares - 1;
  }
  return squares == 0;
}
constexpr Square lowest(Bitboard squares) { return std::countr_zero(squares); }
constexpr Square highest(Bitboard squares) { return 63 - std::countl_zero(squares); }
/// As `relative`, for a set of squares.
constexpr Bitboard turned(Color color, Bitboard squares) {
  return color == White ? squares : __builtin_bswap64(squares);
}
constexpr Bitboard rank_squares(Color color, int rank) {
  return Bitboard{0xff} << relative(color, 8 * rank);
}

/// Lets a range-for visit the squares of a set, lowest first.
class Squares {
 public:
  constexpr explicit Squares(Bitboard squares) : left_(squares) {}

  [[nodiscard]] constexpr Squares begin() const { return *this; }
  static constexpr Squares end() { return Squares(0); }
  constexpr Square operator*() const { return lowest(left_); }
  constexpr void operator++() { left_ &= left_ - 1; }
  constexpr bool operator==(const Squares&) const = default;

 private:
  Bitboard left_;
};

inline std::string square_name(Square square) {
  return {static_cast<char>('a' + file_of(square)), static_cast<char>('1' + rank_of(square))};
}

inline std::string color_name(Color color) { return color == White ? "White" : "Black"; }

}  // namespace quadrille
