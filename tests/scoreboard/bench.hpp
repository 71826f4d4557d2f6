// Runs a scenario on the Verilated core and on the model, and compares them in every clock.
#pragma once

#include <span>
#include <string>

#include "scoreboard/scenario.hpp"
#include "scoreboard/tally.hpp"

namespace quadrille::scoreboard {

struct Failure {
  Clock clock = 0;
  std::string what;
};

struct Ending {
  Clock until = 0;         ///< if it is not 0, the run stops after this clock and awaits no reply
  std::string waveform{};  ///< where a build that can trace writes the clocks just before that
};

/// Adds to `tally`.
std::optional<Failure> run(int seed, std::span<const Event> events, Tally& tally,
                           const Ending& ending);

}  // namespace quadrille::scoreboard
