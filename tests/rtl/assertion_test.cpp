// That the RTL's assertions are live in a Verilated model, and ignore its state before reset.
#include "rtl/assertion.hpp"

#include <random>

#include "Vfaulty_skid.h"
#include "Vskid.h"
#include "rtl/simulation.hpp"
#include "support/catch.hpp"

namespace quadrille::testing {
namespace {

/// Random traffic, which starts before the first reset. Returns the failure, if there is one.
template <typename Skid>
std::string failure_of(int seed) {
  Simulated<Skid> skid(seed);
  std::minstd_rand random(seed);
  try {
    for (int clock = 0; clock < 200; ++clock) {
      skid.rst_ni = clock % 50 != 10;
      skid.valid_i = random() % 2;
      skid.ready_i = random() % 2;
      skid.data_i = random();
      skid.clock();
    }
  } catch (const RtlAssertionFailure& failure) {
    return failure.what();
  }
  return "";
}

}  // namespace

TEST_CASE("A planted fault trips an assertion, which names itself and its module", "[assertions]") {
  const int seed = GENERATE(range(1, 33));
  CHECK(failure_of<Vskid>(seed).empty());
  const std::string failure = failure_of<Vfaulty_skid>(seed);
  CAPTURE(failure);
  CHECK(failure.starts_with("RTL assertion OutputHeld of qd_skid_buffer failed"));
}

}  // namespace quadrille::testing
