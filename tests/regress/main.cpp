// Plays seeded rounds on the Verilated core. It shrinks the first that fails, and saves it.
#include <fmt/format.h>

#include <filesystem>
#include <random>

#include "Vcore.h"
#include "common/text.hpp"
#include "quadrille/error.hpp"
#include "regress/report.hpp"
#include "regress/rounds.hpp"
#include "regress/shrink.hpp"
#include "rtl/core_transport.hpp"

namespace quadrille::regress {
namespace {

constexpr std::string_view kUsage =
    "usage: rounds [--seed N|any] [--rounds N] [--positions N] [--no-shrink]\n"
    "It stops once it has played that many rounds, and compared that many positions' moves.";

struct Plan {
  int seed = 1;
  int rounds = 4 * kRoundsInCycle;
  int positions = 0;
  bool shrinks = true;
};

Plan plan_of(std::span<char*> arguments) {
  constexpr int kLargest = 1'000'000'000;
  Plan plan;
  for (auto word = arguments.begin(); word != arguments.end();) {
    const std::string_view flag = *word++;
    if (flag == "--no-shrink") {
      plan.shrinks = false;
      continue;
    }
    const std::string_view text = word != arguments.end() ? *word++ : "";
    const int value = flag == "--seed" && text == "any"
                          ? static_cast<int>(1 + std::random_device()() % kLargest)
                          : parse_integer<int>(text).value_or(0);
    int* const setting = flag == "--seed"        ? &plan.seed
                         : flag == "--rounds"    ? &plan.rounds
                         : flag == "--positions" ? &plan.positions
                                                 : nullptr;
    if (setting == nullptr || value < 1 || value > kLargest) {
      throw InputError(std::string(kUsage));
    }
    *setting = value;
  }
  return plan;
}

Outcome play_afresh(const Case& played) {
  CoreTransport<Vcore> core(played.seed);
  return play(played, streams_of(core));
}

void show_failure(Case failing, Difference difference, bool shrinks) {
  fmt::print("Seed {} ({}) fails.\n", failing.seed, kind_of_round(failing.seed));
  std::fflush(stdout);
  if (shrinks) {
    failing = shrink(failing, [&](const Case& trial) {
      const Outcome outcome = play_afresh(trial);
      difference = outcome.difference.value_or(difference);
      return outcome.difference.has_value();
    });
    fmt::print("It shrinks to ");
  }
  const std::filesystem::path build = std::filesystem::proximate(QUADRILLE_BUILD_FOLDER);
  const std::string name = build / fmt::format("seed-{}", failing.seed);
  save(failing, name + ".case");
  fmt::print(
      "{0}To replay it with a waveform:\n"
      "  cmake --build {1} --target replay && {1}/tests/regress/replay {2}.case {2}.fst\n"
      "  gtkwave {2}.fst sim/rtl/quadrille.gtkw\n",
      report(failing, difference), build.string(), name);
}

bool passes(const Plan& plan) {
  fmt::print("From seed {}\n", plan.seed);
  std::int64_t positions = 0;
  std::uint64_t clocks = 0;
  std::int64_t replies = 0;
  for (int rounds = 1;; ++rounds) {
    const Case played = round_of(plan.seed + rounds - 1);
    const Outcome outcome = play_afresh(played);
    if (outcome.difference) {
      show_failure(played, *outcome.difference, plan.shrinks);
      return false;
    }
    positions += outcome.move_lists;
    clocks += outcome.clocks;
    for (const auto& [status, count] : outcome.statuses) {
      replies += count;
    }
    const bool done = rounds >= plan.rounds && positions >= plan.positions;
    if (done || rounds % (5 * kRoundsInCycle) == 0) {
      fmt::print("No difference in {} rounds: {} replies, {} positions' moves, {} clocks\n", rounds,
                 replies, positions, clocks);
      std::fflush(stdout);
    }
    if (done) {
      return true;
    }
  }
}

}  // namespace
}  // namespace quadrille::regress

int main(int argc, char** argv) try {
  using namespace quadrille::regress;
  return passes(plan_of({argv + 1, argv + argc})) ? 0 : 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
