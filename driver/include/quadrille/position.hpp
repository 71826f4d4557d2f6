#pragma once

#include <array>
#include <cstdint>

#include "quadrille/attacks.hpp"
#include "quadrille/move.hpp"

namespace quadrille {

/// Pieces on a board, not yet known to be a position.
struct Setup {
  std::array<Kind, 64> kinds{};
  Bitboard black = 0;
  Color mover = White;
  Bitboard castling_rooks = 0;
  Square en_passant = kNoSquare;  ///< the square that a double step has just crossed
  int halfmove_clock = 0;
  int fullmove_number = 1;

  [[nodiscard]] Bitboard pieces(Color color, Kind kind) const;
  /// Whether a pawn can have just crossed `en_passant`.
  [[nodiscard]] bool en_passant_fits() const;
};

/// Where the king and rook stand after castling.
struct CastlingSquares {
  Square king, rook;
};

constexpr CastlingSquares castling_squares(Square king, Square rook) {
  const int rank = rank_of(king);
  return rook > king ? CastlingSquares{square_at(6, rank), square_at(5, rank)}
                     : CastlingSquares{square_at(2, rank), square_at(3, rank)};
}

/// A position that every card accepts. It is small, so copy it to keep it.
class Position {
 public:
  /// The start position.
  Position();
  /// Throws InputError, naming the rule that `setup` breaks.
  explicit Position(const Setup& setup);

  [[nodiscard]] Color mover() const { return mover_; }
  [[nodiscard]] Kind kind_at(Square square) const { return board_[square]; }
  /// For a square that is not empty.
  [[nodiscard]] Color color_at(Square square) const {
    return contains(colors_[White], square) ? White : Black;
  }
  [[nodiscard]] Bitboard occupied() const { return colors_[White] | colors_[Black]; }
  [[nodiscard]] Bitboard pieces(Color color) const { return colors_[color]; }
  [[nodiscard]] Bitboard pieces(Kind kind) const { return kinds_[kind - Pawn]; }
  [[nodiscard]] Bitboard pieces(Color color, Kind kind) const {
    return pieces(color) & pieces(kind);
  }
  [[nodiscard]] Bitboard diagonal_sliders() const { return pieces(Bishop) | pieces(Queen); }
  [[nodiscard]] Bitboard straight_sliders() const { return pieces(Rook) | pieces(Queen); }
  [[nodiscard]] Square king(Color color) const { return lowest(pieces(color, King)); }
  [[nodiscard]] Bitboard castling_rooks() const { return castling_rooks_; }
  /// kNoSquare unless a capture there is legal, so that equal positions have equal keys.
  [[nodiscard]] Square en_passant() const { return en_passant_; }
  [[nodiscard]] int halfmove_clock() const { return halfmove_clock_; }
  [[nodiscard]] int fullmove_number() const { return fullmove_number_; }
  /// A hash of all that the repetition rule compares.
  [[nodiscard]] std::uint64_t key() const { return key_; }

  /// For prefetching: it is wrong if `move` promotes, or involves castling rights or en passant.
  [[nodiscard]] std::uint64_t likely_key_after(Move move) const;

  /// Pieces of `color` that attack `square`, if `occupied` were the squares that block.
  [[nodiscard]] Bitboard attackers(Color color, Square square, Bitboard occupied) const {
    return pieces(color) &
           ((pawn_attacks(!color, square) & pieces(Pawn)) |
            (knight_attacks(square) & pieces(Knight)) | (king_attacks(square) & pieces(King)) |
            (bishop_attacks(square, occupied) & diagonal_sliders()) |
            (rook_attacks(square, occupied) & straight_sliders()));
  }
  [[nodiscard]] Bitboard checkers() const { return attackers(!mover_, king(mover_), occupied()); }
  /// The pawns that can legally capture en passant.
  [[nodiscard]] Bitboard en_passant_capturers() const {
    return en_passant_ == kNoSquare ? 0 : capturers_at(en_passant_);
  }
  [[nodiscard]] bool is_castling(Move move) const { return contains(pieces(mover_), move.to()); }

  /// `move` must be legal.
  void play(Move move);
  /// Makes a null move. The mover must not be in check.
  void pass();
  void set_halfmove_clock(int plies) { halfmove_clock_ = plies; }
  [[nodiscard]] Position after(Move move) const {
    Position next = *this;
    next.play(move);
    return next;
  }

  bool operator==(const Position&) const = default;

 private:
  void add(Color color, Kind kind, Square square);
  void remove(Color color, Kind kind, Square square);
  void toggle_castling(Bitboard rooks);
  void offer_en_passant(Square crossed);
  [[nodiscard]] Bitboard capturers_at(Square crossed) const;

  std::array<Bitboard, 6> kinds_{};
  std::array<Bitboard, 2> colors_{};
  std::array<Kind, 64> board_{};
  Bitboard castling_rooks_ = 0;
  std::uint64_t key_ = 0;
  int halfmove_clock_ = 0;
  int fullmove_number_ = 1;
  Square en_passant_ = kNoSquare;
  Color mover_ = White;
};

/// What a legal move takes, or NoKind.
inline Kind victim_of(const Position& position, FlaggedMove move) {
  if (!move.capture()) {
    return NoKind;
  }
  return move.en_passant() ? Pawn : position.kind_at(move.move().to());
}

}  // namespace quadrille
