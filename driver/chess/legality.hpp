#pragma once

#include "quadrille/position.hpp"

namespace quadrille {

/// Pieces of either colour that stand alone between `king` and a slider of `attacker`'s.
inline Bitboard blockers_for(const Position& position, Square king, Color attacker) {
  const Bitboard sliders =
      position.pieces(attacker) & ((diagonals(king) & position.diagonal_sliders()) |
                                   (straights(king) & position.straight_sliders()));
  Bitboard found = 0;
  for (const Square slider : Squares(sliders)) {
    const Bitboard blockers = between(king, slider) & position.occupied();
    found |= several(blockers) ? 0 : blockers;
  }
  return found;
}

/// Where the pawns in a set can go. A target's origin follows from the set that it is in.
struct PawnTargets {
  Bitboard steps, double_steps, toward_a, toward_h;
};

/// The rules of movement for one position, which must outlive this. Every answer is legal.
class Legality {
 public:
  explicit Legality(const Position& position)
      : position_(position),
        us_(position.mover()),
        king_(position.king(us_)),
        occupied_(position.occupied()),
        checkers_(position.checkers()),
        pinned_(blockers_for(position, king_, !us_) & position.pieces(us_)),
        open_(checkers_ == 0       ? ~position.pieces(us_)
              : several(checkers_) ? 0
                                   : checkers_ | between(king_, lowest(checkers_))) {}

  [[nodiscard]] bool in_check() const { return checkers_ != 0; }
  [[nodiscard]] Square king() const { return king_; }
  [[nodiscard]] Bitboard pinned() const { return pinned_; }

  /// For a knight, bishop, rook or queen.
  [[nodiscard]] Bitboard piece_targets(Kind kind, Square from) const {
    return piece_attacks(kind, from, occupied_) & allowed(from);
  }

  /// Castling apart. Each square of `among` costs a test, so ask for no more than is needed.
  [[nodiscard]] Bitboard king_targets(Bitboard among = ~Bitboard{0}) const {
    Bitboard safe = 0;
    for (const Square to : Squares(king_attacks(king_) & ~position_.pieces(us_) & among)) {
      safe |= position_.attackers(!us_, to, occupied_ ^ bit(king_)) == 0 ? bit(to) : 0;
    }
    return safe;
  }

  /// En passant apart.
  [[nodiscard]] PawnTargets pawn_targets(Bitboard pawns) const {
    Bitboard steppers = pawns & ~pinned_;
    Bitboard toward_a = steppers;
    Bitboard toward_h = steppers;
    if ((pawns & pinned_) != 0) {
      const auto& lines = detail::kAttacks.lines[king_];
      steppers |= pawns & (kFileA << file_of(king_));
      toward_a |= pawns & (us_ == White ? lines.falling : lines.rising);
      toward_h |= pawns & (us_ == White ? lines.rising : lines.falling);
    }
    const Bitboard steps = std::rotl(steppers, forward(us_)) & ~occupied_;
    const Bitboard victims = position_.pieces(!us_) & open_;
    return {
        .steps = steps & open_,
        .double_steps = std::rotl(steps & rank_squares(us_, 2), forward(us_)) & ~occupied_ & open_,
        .toward_a = std::rotl(toward_a & ~kFileA, forward(us_) - 1) & victims,
        .toward_h = std::rotl(toward_h & ~kFileH, forward(us_) + 1) & victims};
  }

  /// The rooks that the king can castle with now.
  [[nodiscard]] Bitboard castling_rooks() const {
    Bitboard legal = 0;
    // A pinned rook hides an attack on the king's destination.
    const Bitboard rooks = position_.castling_rooks() & position_.pieces(us_) & ~pinned_;
    for (const Square rook : Squares(in_check() ? 0 : rooks)) {
      const CastlingPath path = castling_path(king_, rook);
      if ((path.empty & occupied_) == 0 && !any_attacked(path.safe & ~bit(king_))) {
        legal |= bit(rook);
      }
    }
    return legal;
  }

  struct CastlingPath {
    Bitboard empty, safe;
  };

  static CastlingPath castling_path(Square king, Square rook) {
    const CastlingSquares landing = castling_squares(king, rook);
    const Bitboard king_path = bit(king) | between(king, landing.king) | bit(landing.king);
    const Bitboard rook_path = between(rook, landing.rook) | bit(landing.rook);
    return {(king_path | rook_path) & ~bit(king) & ~bit(rook), king_path};
  }

 private:
  [[nodiscard]] Bitboard allowed(Square from) const {
    return contains(pinned_, from) ? open_ & line_through(king_, from) : open_;
  }

  [[nodiscard]] bool any_attacked(Bitboard squares) const {
    for (; squares != 0; squares &= squares - 1) {
      if (position_.attackers(!us_, lowest(squares), occupied_) != 0) {
        return true;
      }
    }
    return false;
  }

  const Position& position_;
  Color us_;
  Square king_;
  Bitboard occupied_;
  Bitboard checkers_;
  Bitboard pinned_;
  Bitboard open_;  ///< where a piece other than the king may land
};

/// Calls `visit(from, to)` for each target, with the pawn that gets there.
template <typename Visit>
void for_each_pawn_move(const PawnTargets& targets, Color us, Bitboard among, Visit visit) {
  const auto each = [&](Bitboard squares, int step) {
    for (const Square to : Squares(squares & among)) {
      visit(to - step, to);
    }
  };
  each(targets.steps, forward(us));
  each(targets.double_steps, 2 * forward(us));
  each(targets.toward_a, forward(us) - 1);
  each(targets.toward_h, forward(us) + 1);
}

}  // namespace quadrille
