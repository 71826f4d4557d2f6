// What every Verilated model needs.
#pragma once

#include <verilated.h>

#include <memory>

namespace quadrille {

/// A simulation whose registers and memories start with seeded random values, so that a missing
/// reset shows.
inline std::unique_ptr<VerilatedContext> random_start(int seed) {
  auto context = std::make_unique<VerilatedContext>();
  context->threads(1);
  context->randReset(2);
  context->randSeed(seed);
  return context;
}

/// Lets the inputs settle, then raises the clock.
template <typename Model>
void clock_edge(Model& model) {
  model.clk_i = 0;
  model.eval();
  model.clk_i = 1;
  model.eval();
}

}  // namespace quadrille
