// Chess by the book, on the wire's board: try every move, and see whether the king can be taken.
// It shares no code with the emulator, and no method with the array.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "protocol/codec.hpp"

namespace quadrille::testing {

/// A position as the card holds it, with the mover playing up.
struct View {
  std::array<std::uint8_t, 64> codes{};
  wire::StateWord state;

  /// From the start of a generate or perft payload.
  static View from_payload(wire::PacketView payload);
  static View of(const Position& position);

  [[nodiscard]] wire::Word rank_word(int rank) const;
  [[nodiscard]] Kind kind(Square square) const { return static_cast<Kind>(codes[square] & 7U); }
  [[nodiscard]] bool own(Square square) const { return codes[square] >= wire::kOwnPiece; }
  [[nodiscard]] bool enemy(Square square) const { return codes[square] != 0 && !own(square); }
  [[nodiscard]] Square own_king() const { return static_cast<Square>(state.own_king); }
  [[nodiscard]] Square enemy_king() const { return static_cast<Square>(state.enemy_king); }
  /// kNoSquare if there is no en passant file.
  [[nodiscard]] Square en_passant() const;

  /// Whether a piece of this kind and side on `from` would attack `to`.
  [[nodiscard]] bool attacks(Kind kind, bool own_side, Square from, Square to) const;
  [[nodiscard]] Bitboard enemies_attacking(Square square) const;
  /// Whether lifting the piece on `square` lets a further enemy attack the own king.
  [[nodiscard]] bool is_king_blocker(Square square) const;

  /// The same pieces with the other side to move, and no en passant file.
  [[nodiscard]] View flipped() const;
};

/// A promotion stands for all four.
struct PlainMove {
  Square from, to;
  bool castle, en_passant, promotes;
};

std::vector<PlainMove> plain_moves(const View& view);

/// The position after a legal move, flipped for the next mover.
View make_move(const View& view, const PlainMove& move, Kind promotion);

}  // namespace quadrille::testing
