#pragma once

#include <array>

#include "chess/pawn_cover.hpp"
#include "quadrille/position.hpp"

namespace quadrille {

/// The squares that the mover's enemy attacks, for the order of quiet moves.
class Threats {
 public:
  Threats() = default;
  explicit Threats(const Position& board) {
    const Color them = !board.mover();
    all_ = pawn_cover(board, them);
    const auto add = [&](Kind kind) {
      for (const Square from : Squares(board.pieces(them, kind))) {
        all_ |= piece_attacks(kind, from, board.occupied());
      }
    };
    by_cheaper_[Knight] = by_cheaper_[Bishop] = all_;
    add(Knight);
    add(Bishop);
    by_cheaper_[Rook] = all_;
    add(Rook);
    by_cheaper_[Queen] = all_;
    add(Queen);
    all_ |= king_attacks(board.king(them));
  }

  [[nodiscard]] Bitboard all() const { return all_; }
  /// 1 for a move that escapes a cheaper man, -1 for one that walks into one, and else 0.
  [[nodiscard]] int escape(Kind kind, Move move) const {
    return static_cast<int>(contains(by_cheaper_[kind], move.from())) -
           static_cast<int>(contains(by_cheaper_[kind], move.to()));
  }

 private:
  Bitboard all_ = 0;
  std::array<Bitboard, King + 1> by_cheaper_{};
};

}  // namespace quadrille
