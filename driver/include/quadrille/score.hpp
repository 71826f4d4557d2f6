#pragma once

#include <algorithm>
#include <optional>

#include "quadrille/wire_format.hpp"

namespace quadrille {

/// Centipawns for the side to move, or a mate: kMate less the plies from the root to it.
using Score = int;

inline constexpr Score kDraw = 0;
inline constexpr Score kMate = wire::kMateScore;
inline constexpr Score kInfinity = kMate + 1;
/// Scores at least this far from zero are mates. A table entry can add its plies to the path's.
inline constexpr Score kMateBound = wire::kLeastMateScore;

using wire::Bound;

constexpr Score mated_at(int ply) { return ply - kMate; }
constexpr Score mates_at(int ply) { return kMate - ply; }
constexpr bool is_mate(Score score) { return score >= kMateBound || score <= -kMateBound; }

/// Where draws are graded, they have the scores this near zero to themselves.
inline constexpr Score kDrawBand = wire::kDrawBand;

/// An evaluation, moved out of the way of graded draws.
constexpr Score beyond_draws(Score evaluation) {
  return evaluation + (evaluation > 0 ? kDrawBand : 0) - (evaluation < 0 ? kDrawBand : 0);
}

/// Undoes `beyond_draws`, and makes every draw 0.
constexpr Score ungraded(Score score) {
  return is_mate(score) ? score : score - std::clamp(score, -kDrawBand, kDrawBand);
}

/// Moves to mate, as UCI counts them: negative when being mated, and 0 when already mated.
constexpr std::optional<int> mate_in_moves(Score score) {
  if (!is_mate(score)) {
    return std::nullopt;
  }
  return score > 0 ? (kMate - score + 1) / 2 : -(kMate + score) / 2;
}

}  // namespace quadrille
