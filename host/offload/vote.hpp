#pragma once

#include <span>

#include "chess/game.hpp"
#include "quadrille/deepen.hpp"
#include "search/draw_grades.hpp"
#include "search/result.hpp"

namespace quadrille {

/// Beyond this, a card's score is only a bound. Its table keeps no distance to mate, so the larger
/// figure would mean nothing to a user, and would not lead the host towards the mate.
inline constexpr Score kDecisive = 2000;
/// A report this much shallower than the deepest still votes.
inline constexpr int kVotingDepths = 2;

/// Chooses between the host's variation, which must have a move, and the contexts' reports.
/// Whatever those hold, the line is legal, and a mate score comes with a line that mates.
Variation vote(const Variation& host, std::span<const Report> reports, const Game& game,
               DrawGrades grades);

}  // namespace quadrille
