#pragma once

#include <span>

#include "offload/deepen_job.hpp"

namespace quadrille {

/// A report this much shallower than the deepest still votes.
inline constexpr int kVotingDepths = 2;

/// Chooses between the host's variation, which must have a move, and the contexts' reports.
/// Whatever those hold, the line is legal, and a mate score comes with a line that mates.
Variation vote(const Variation& host, std::span<const Report> reports, const Game& game,
               DrawGrades grades);

}  // namespace quadrille
