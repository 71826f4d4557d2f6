// What every Verilated model needs.
#pragma once

#include <verilated.h>

#include <functional>

#ifdef QUADRILLE_COVERAGE_FOLDER
#include <fmt/format.h>
#include <unistd.h>
#include <verilated_cov.h>
#endif

namespace quadrille {
namespace detail {

/// A base of its own, because it must be made before the model.
struct SeededContext {
  explicit SeededContext(int seed) {
    context.threads(1);
    context.randReset(2);
    context.randSeed(seed);
    context.traceEverOn(true);
  }

  VerilatedContext context;
};

}  // namespace detail

/// A model whose registers and memories start with seeded random values, so that a missing reset
/// shows.
template <typename Model>
class Simulated : private detail::SeededContext, public Model {
 public:
  /// The seed is not 0, which Verilator takes to mean any.
  explicit Simulated(int seed) : SeededContext(seed), Model(&context) {}
  Simulated(const Simulated&) = delete;
  Simulated& operator=(const Simulated&) = delete;
  ~Simulated() override {
    // Verilator tidies up in the thread's current context.
    Verilated::threadContextp(&context);
    this->final();
#ifdef QUADRILLE_COVERAGE_FOLDER
    static int written = 0;
    context.coveragep()->write(
        fmt::format("{}/{}-{}.dat", QUADRILLE_COVERAGE_FOLDER, getpid(), ++written).c_str());
#endif
  }

  /// One clock of `clk_i`: lets the inputs settle, then raises it.
  void clock() {
    for (const int level : {0, 1}) {
      this->clk_i = level;
      this->eval();
      if (after_edge) {
        after_edge();
      }
    }
  }

  std::function<void()> after_edge;
};

}  // namespace quadrille
