// The software move generator: the card's legal moves, flags and order, with captures by MVV-LVA.
#pragma once

#include <vector>

#include "quadrille/job.hpp"

namespace quadrille {

/// Fills in the reply of a job that is `in_range`.
void generate_moves(GenerateJob& job);

/// Whether another card's reply to `job` is this generator's.
bool agrees_with_software(const GenerateJob& job);

/// Every legal move, in the card's order.
std::vector<FlaggedMove> legal_moves(const Position& position);

}  // namespace quadrille
