// Distances in an ending. Each is a Score for the mover: a mate in that many plies, or a draw.
#pragma once

#include <cstdlib>

#include "quadrille/position.hpp"
#include "quadrille/score.hpp"

namespace quadrille::endgame {

/// What a distance is counted to. The winner hurries, and the loser delays.
enum class Goal {
  Mate,
  Zeroing,  ///< a capture, a pawn move or mate, whichever comes first
};

constexpr int plies_of(Score distance) { return kMate - std::abs(distance); }

/// The moves that the winner has still to make.
constexpr int moves_of(Score distance) { return (plies_of(distance) + 1) / 2; }

/// The distance of a move that leads to `distance`, for the side that makes it.
constexpr Score a_ply_before(Score distance) {
  return distance == kDraw ? kDraw : -distance + (distance > 0 ? 1 : -1);
}

/// The distance to zeroing of a move that zeroes the clock, and has the result of `distance`.
constexpr Score at_once(Score distance) {
  return distance == kDraw ? kDraw : distance > 0 ? mates_at(1) : mated_at(1);
}

inline bool zeroes_clock(const Position& position, FlaggedMove move) {
  return move.capture() || position.kind_at(move.move().from()) == Pawn;
}

}  // namespace quadrille::endgame
