#pragma once

#include <string>
#include <vector>

#include "cards/card_set.hpp"

namespace quadrille {

struct SelftestStage {
  std::string name;
  int passed = 0;
  int failed = 0;
  std::string first_failure{};
};

/// Checks the cards against published counts and the emulator, on every kind of job.
std::vector<SelftestStage> run_selftest(const CardSet& cards);

}  // namespace quadrille
