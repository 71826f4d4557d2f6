// Chances of a win, a draw and a loss. docs/engine.md has the model, and tests/benchmarks/wdl.py
// fits it.
#pragma once

#include "quadrille/position.hpp"
#include "quadrille/score.hpp"

namespace quadrille::uci {

/// In thousandths, for the side to move. They add up to 1,000.
struct Wdl {
  int wins, draws, losses;
};

Wdl wdl_of(const Position& position, Score score);

}  // namespace quadrille::uci
