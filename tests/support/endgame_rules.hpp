// What must hold of every position in an endgame table, stated by forward moves alone.
#pragma once

#include <random>

#include "chess/move_generator.hpp"
#include "endgame/tables.hpp"

namespace quadrille::testing {

/// If this is so of every position, then by induction every distance is right.
inline bool follows_from_its_moves(const endgame::Tables& tables, const Position& position) {
  using endgame::Goal;
  const std::vector<FlaggedMove> moves = legal_moves(position);
  Score mate = moves.empty() && position.checkers() == 0 ? kDraw : mated_at(0);
  Score zeroing = mate;
  for (const FlaggedMove move : moves) {
    const Position next = position.after(move.move());
    const Score reply = tables.distance(next, Goal::Mate);
    const int sign = static_cast<int>(reply < 0) - static_cast<int>(reply > 0);
    const bool zeroes = move.capture() || position.pieces(Pawn) != next.pieces(Pawn);
    mate = std::max(mate, -reply - sign);
    zeroing =
        std::max(zeroing, (zeroes ? sign * kMate : -tables.distance(next, Goal::Zeroing)) - sign);
  }
  return tables.distance(position, Goal::Mate) == mate &&
         tables.distance(position, Goal::Zeroing) == zeroing;
}

inline Position any_position(const endgame::Layout& layout, std::mt19937& random) {
  for (;;) {
    if (const endgame::Index index = random() % layout.size(); layout.is_used(index)) {
      return layout.position(index);
    }
  }
}

}  // namespace quadrille::testing
