#pragma once

#include <cstdint>

#include "quadrille/board.hpp"
#include "quadrille/wire_format.hpp"

namespace quadrille {

/// A move in the wire's layout. Castling is the king taking its own rook. `Move{}` is no move.
class Move {
 public:
  Move() = default;
  constexpr Move(Square from, Square to, Kind promotion = NoKind)
      : bits_(static_cast<std::uint16_t>(from | to << 6 | promotion << 12)) {}
  static constexpr Move from_bits(unsigned bits) {
    Move move{};
    move.bits_ = static_cast<std::uint16_t>(bits & wire::MoveWord::kMoveMask);
    return move;
  }

  [[nodiscard]] constexpr Square from() const { return bits_ & 63; }
  [[nodiscard]] constexpr Square to() const { return (bits_ >> 6) & 63; }
  [[nodiscard]] constexpr Kind promotion() const { return static_cast<Kind>(bits_ >> 12); }
  [[nodiscard]] constexpr std::uint16_t bits() const { return bits_; }

  /// The move as `color` sees it when playing up the board. No move stays no move.
  [[nodiscard]] constexpr Move relative_to(Color color) const {
    return bits_ == 0 ? *this : Move(relative(color, from()), relative(color, to()), promotion());
  }

  constexpr explicit operator bool() const { return bits_ != 0; }
  constexpr bool operator==(const Move&) const = default;

 private:
  std::uint16_t bits_;  // left unset, so that a move list costs nothing to create
};

/// A legal move and what the card found out about it.
class FlaggedMove {
 public:
  using Flags = wire::Word;
  static constexpr Flags kCapture = wire::MoveWord::kCaptureMask;
  static constexpr Flags kEnPassant = wire::MoveWord::kEnPassantMask;
  static constexpr Flags kCastle = wire::MoveWord::kCastleMask;
  static constexpr Flags kDirectCheck = wire::MoveWord::kDirectCheckMask;
  static constexpr Flags kDiscoveredCheck = wire::MoveWord::kDiscoveredCheckMask;
  static constexpr Flags kDoubleCheck = wire::MoveWord::kDoubleCheckMask;

  FlaggedMove() = default;
  constexpr FlaggedMove(Move move, Flags flags) : word_(move.bits() | flags) {}

  [[nodiscard]] constexpr Move move() const { return Move::from_bits(word_); }
  [[nodiscard]] constexpr Flags flags() const { return word_ & ~wire::MoveWord::kMoveMask; }

  [[nodiscard]] constexpr bool capture() const { return has(kCapture); }
  [[nodiscard]] constexpr bool en_passant() const { return has(kEnPassant); }
  [[nodiscard]] constexpr bool castle() const { return has(kCastle); }
  [[nodiscard]] constexpr bool direct_check() const { return has(kDirectCheck); }
  [[nodiscard]] constexpr bool discovered_check() const { return has(kDiscoveredCheck); }
  [[nodiscard]] constexpr bool double_check() const { return has(kDoubleCheck); }
  [[nodiscard]] constexpr bool check() const { return has(kDirectCheck | kDiscoveredCheck); }
  /// A capture or a promotion.
  [[nodiscard]] constexpr bool noisy() const { return capture() || move().promotion() != NoKind; }

  constexpr bool operator==(const FlaggedMove&) const = default;

 private:
  [[nodiscard]] constexpr bool has(Flags flags) const { return (word_ & flags) != 0; }

  wire::Word word_;  // left unset, as in Move
};

}  // namespace quadrille
