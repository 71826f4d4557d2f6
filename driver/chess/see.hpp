// Static exchange evaluation (SEE): both sides capture on one square, cheapest piece first.
#pragma once

#include <array>

#include "quadrille/position.hpp"

namespace quadrille {

/// Round figures for pruning, which do not follow the loaded weights. A king never is taken.
inline constexpr std::array<int, King + 1> kSeeValue = {0, 100, 320, 320, 500, 950, 0};

/// For a move with no flags, or none.
inline bool is_capture(const Position& position, Move move) {
  return move && contains(position.pieces(!position.mover()), move.to());
}

/// Whether the exchange that `move` starts gains at least `threshold`. It ignores pins, and counts
/// castling and a promotion as even.
inline bool see_ge(const Position& position, FlaggedMove move, int threshold) {
  const Square from = move.move().from();
  const Square to = move.move().to();
  if (move.castle() || move.move().promotion() != NoKind) {
    return threshold <= 0;
  }
  // What the side that captured last has in hand, beyond what it needs.
  int balance = kSeeValue[victim_of(position, move)] - threshold;
  if (balance < 0) {
    return false;
  }
  Kind exposed = position.kind_at(from);
  if (balance >= kSeeValue[exposed]) {
    return true;
  }

  Bitboard occupied = position.occupied() ^ bit(from);
  if (move.en_passant()) {
    occupied ^= bit(to - forward(position.mover()));
  }
  for (Color ahead = position.mover();; ahead = !ahead) {
    const Bitboard takers = position.attackers(!ahead, to, occupied) & occupied;
    if (takers == 0) {
      return ahead == position.mover();
    }
    if (exposed == King) {
      return ahead != position.mover();
    }
    if (balance >= kSeeValue[exposed]) {
      return ahead == position.mover();
    }
    balance = kSeeValue[exposed] - balance - 1;
    for (exposed = Pawn; (takers & position.pieces(exposed)) == 0;) {
      exposed = static_cast<Kind>(exposed + 1);
    }
    occupied ^= bit(lowest(takers & position.pieces(exposed)));
  }
}

}  // namespace quadrille
