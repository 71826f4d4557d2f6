// The software move generator: the card's moves, order and flags.
#pragma once

#include <vector>

#include "quadrille/job.hpp"

namespace quadrille::emulator {

/// Fills in the reply of a job that is `in_range`.
void generate(GenerateJob& job);

/// Whether another card's reply to `job` is the emulator's.
bool agrees_with(const GenerateJob& job);

/// Every legal move, in the card's order.
std::vector<FlaggedMove> legal_moves(const Position& position);

}  // namespace quadrille::emulator
