// Which move a proof tries first. The order changes its time, and never its result.
#pragma once

#include <vector>

#include "mate/goal.hpp"

namespace quadrille::mate {

/// Sorts a goal's moves, stably. Attacks go by their check flags: double, discovered, direct, none.
/// Defences go by how few moves they leave the attacker, since that makes the smallest proof.
void order_moves(const Goal& goal, std::vector<FlaggedMove>& moves, Move killer = {});

/// By the host's own generator, in that order.
std::vector<FlaggedMove> ordered_moves(const Goal& goal, Attacks attacks);

}  // namespace quadrille::mate
