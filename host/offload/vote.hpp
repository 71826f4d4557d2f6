#pragma once

#include <span>

#include "chess/game.hpp"
#include "quadrille/deepen.hpp"
#include "search/draw_grades.hpp"
#include "search/result.hpp"

namespace quadrille {

/// Chooses between the host's variation, which must have a move, and the contexts' reports.
/// Whatever those hold, the line is legal, and a mate score comes with a line that mates.
Variation vote(const Variation& host, std::span<const Report> reports, const Game& game,
               DrawGrades grades, Features features);

}  // namespace quadrille
