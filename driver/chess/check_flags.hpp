#pragma once

#include <array>

#include "chess/legality.hpp"

namespace quadrille {

/// Finds the checks that a position's moves give, from the enemy king's rays.
class CheckFlags {
 public:
  using Flags = FlaggedMove::Flags;

  explicit CheckFlags(const Position& position)
      : position_(position),
        king_(position.king(!position.mover())),
        discoverers_(blockers_for(position, king_, position.mover()) &
                     position.pieces(position.mover())) {
    const Bitboard diagonal = bishop_attacks(king_, position.occupied());
    const Bitboard straight = rook_attacks(king_, position.occupied());
    direct_ = {0,
               pawn_attacks(!position.mover(), king_),
               knight_attacks(king_),
               diagonal,
               straight,
               diagonal | straight,
               0};
  }

  /// Where a piece checks by arriving, promotions apart.
  [[nodiscard]] Bitboard direct(Kind kind) const { return direct_[kind]; }
  /// The mover's pieces that can uncover a check.
  [[nodiscard]] Bitboard discoverers() const { return discoverers_; }
  /// Where the piece on `from` uncovers a check by going.
  [[nodiscard]] Bitboard discovering(Square from) const {
    return contains(discoverers_, from) ? ~line_through(king_, from) : 0;
  }

  /// For a move that is not castling, en passant or a promotion.
  [[nodiscard]] Flags of_plain(Kind kind, Square from, Square to) const {
    const Flags direct_flag = contains(direct(kind), to) ? FlaggedMove::kDirectCheck : 0;
    if (!contains(discovering(from), to)) [[likely]] {
      return direct_flag;
    }
    return direct_flag | FlaggedMove::kDiscoveredCheck |
           (direct_flag != 0 ? FlaggedMove::kDoubleCheck : 0);
  }

  /// For any move, by making it. `landing` is where the piece that counts as moved lands.
  [[nodiscard]] Flags by_making(Move move, Square landing) const {
    const Bitboard checkers = position_.after(move).checkers();
    return (contains(checkers, landing) ? FlaggedMove::kDirectCheck : 0) |
           ((checkers & ~bit(landing)) != 0 ? FlaggedMove::kDiscoveredCheck : 0) |
           (several(checkers) ? FlaggedMove::kDoubleCheck : 0);
  }

 private:
  const Position& position_;
  Square king_;
  Bitboard discoverers_;
  std::array<Bitboard, King + 1> direct_{};
};

}  // namespace quadrille
