#pragma once

#include <array>

#include "quadrille/position.hpp"

namespace quadrille {

/// A whole position but its two counters, as a quad-bitboard: four bits for each square. Unlike a
/// hash key, it is equal only for equal positions.
class PackedPosition {
 public:
  /// Equal to no position.
  PackedPosition() = default;
  explicit PackedPosition(const Position& position) {
    const Bitboard black_to_move = position.mover() == Black ? position.pieces(Black, King) : 0;
    const Bitboard crossed = position.en_passant() == kNoSquare ? 0 : bit(position.en_passant());
    // Kind 7 is a rook that can castle, or in Black's colour the king of a Black who is to move.
    const Bitboard sevens = position.castling_rooks() | black_to_move;
    planes_ = {
        position.pieces(Pawn) | position.pieces(Bishop) | position.pieces(Queen) | sevens,
        position.pieces(Knight) | position.pieces(Bishop) | position.pieces(King) | sevens,
        position.straight_sliders() | position.pieces(King),
        (position.pieces(Black) & ~position.castling_rooks()) | crossed,
    };
  }

  /// With a halfmove clock of 0. Throws InputError if the bits came from no position.
  [[nodiscard]] Position unpack() const {
    const Bitboard occupied = planes_[0] | planes_[1] | planes_[2];
    const Bitboard sevens = planes_[0] & planes_[1] & planes_[2];
    const Bitboard crossed = planes_[3] & ~occupied;
    Setup setup = {.mover = (sevens & planes_[3]) != 0 ? Black : White,
                   .castling_rooks = sevens & ~planes_[3],
                   .en_passant = crossed == 0 ? kNoSquare : lowest(crossed)};
    setup.black = (planes_[3] & occupied) | (setup.castling_rooks & rank_squares(Black, 0));
    for (const Square square : Squares(occupied)) {
      const auto digit = [&](int plane) {
        return contains(planes_[plane], square) ? 1 << plane : 0;
      };
      const Kind seven = contains(setup.castling_rooks, square) ? Rook : King;
      setup.kinds[square] =
          contains(sevens, square) ? seven : static_cast<Kind>(digit(0) + digit(1) + digit(2));
    }
    return Position(setup);
  }

  /// Its high bits are the best mixed.
  [[nodiscard]] std::uint64_t hash() const {
    std::uint64_t mixed = 0;
    for (const Bitboard plane : planes_) {
      mixed = (mixed ^ plane) * 0x9e3779b97f4a7c15;
      mixed ^= mixed >> 32U;
    }
    return mixed * 0x9e3779b97f4a7c15;
  }

  bool operator==(const PackedPosition&) const = default;

 private:
  std::array<Bitboard, 4> planes_{};
};

}  // namespace quadrille
