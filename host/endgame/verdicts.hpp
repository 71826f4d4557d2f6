#pragma once

#include <functional>
#include <span>
#include <vector>

#include "endgame/tables.hpp"

namespace quadrille::endgame {

/// What a move is worth in a game, for the side that makes it.
struct Verdict {
  Score score = kDraw;
  std::vector<Move> line{};  ///< whole, for a mate; otherwise empty
};

/// A verdict on each of `moves` from a covered position, under the fifty-move rule, and with a
/// draw on reaching any of `repeated`.
///
/// The best `wanted` verdicts are exact, unless `may_go_on` ends the work. A win or loss that is
/// not proven scores as a small lead or deficit.
std::vector<Verdict> judge_moves(const Tables& tables, const Position& position,
                                 std::span<const Position> repeated,
                                 std::span<const FlaggedMove> moves, int wanted,
                                 const std::function<bool()>& may_go_on);

}  // namespace quadrille::endgame
