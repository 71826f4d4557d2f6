// The scoreboard of deepen jobs. docs/regression.md is its manual.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "scoreboard/bench.hpp"

namespace quadrille::scoreboard {
namespace {

struct Options {
  int seed = 1;
  int seeds = 1;
  std::int64_t nodes = 0;
  Clock clocks = 400'000;
  std::vector<std::pair<int, int>> events;  ///< the first and the last of each run
  int shrinking_runs = 24;
  bool directed = false;
  std::string required = "none";
  Ending ending;
};

std::vector<Event> chosen(const std::vector<Event>& all, std::span<const int> numbers) {
  std::vector<Event> events;
  for (const int number : numbers) {
    events.push_back(all.at(number));
  }
  return events;
}

std::vector<int> ends_of_runs(std::span<const int> numbers) {
  std::vector<int> ends;
  for (const int number : numbers) {
    if (ends.empty() || ends.back() + 1 != number) {
      ends.insert(ends.end(), 2, number);
    }
    ends.back() = number;
  }
  return ends;
}

/// Leaves out ever smaller runs of events, as long as it still fails.
Failure shrink(const Options& options, const std::vector<Event>& all, std::vector<int>& kept,
               Failure failure) {
  const auto drop_later_events = [&] {
    std::erase_if(kept, [&](int number) { return all[number].clock > failure.clock; });
  };
  Tally unused;
  int runs = options.shrinking_runs;
  drop_later_events();
  for (auto size = std::ssize(kept) / 2; size > 0; size /= 2) {
    for (std::ptrdiff_t first = 0; first < std::ssize(kept) && runs > 0; --runs) {
      std::vector<int> fewer = kept;
      fewer.erase(fewer.begin() + first, fewer.begin() + std::min(first + size, std::ssize(fewer)));
      if (const auto again =
              run(options.seed, chosen(all, fewer), unused, {.until = failure.clock})) {
        kept = fewer;
        failure = *again;
        drop_later_events();
      } else {
        first += size;
      }
    }
  }
  return failure;
}

bool passes(const Options& options, Tally& tally) {
  const std::vector<Event> all =
      options.directed ? directed_scenario() : scenario(options.seed, options.clocks);
  std::vector<int> kept;
  for (int number = 0; number < std::ssize(all); ++number) {
    const auto holds = [&](auto range) { return range.first <= number && number <= range.second; };
    if (options.events.empty() || std::ranges::any_of(options.events, holds)) {
      kept.push_back(number);
    }
  }
  const auto first = run(options.seed, chosen(all, kept), tally, options.ending);
  if (!first) {
    return true;
  }
  fmt::print("seed {} fails at clock {}: {}\n", options.seed, first->clock, first->what);
  if (options.events.empty()) {
    const Failure least = shrink(options, all, kept, *first);
    fmt::print("With {} of its {} events, it fails at clock {}: {}\n", kept.size(), all.size(),
               least.clock, least.what);
    fmt::print(
        "For the waveform:\n  ./check traced_scoreboard && {}/traced_scoreboard --seed {} {} "
        "--events {} --until {} --waveform failure.fst\n",
        QUADRILLE_SCOREBOARD_FOLDER, options.seed,
        options.directed ? "--directed" : fmt::format("--clocks {}", options.clocks),
        fmt::join(ends_of_runs(kept), ","), least.clock);
  }
  return false;
}

/// False if there was none of something.
bool report(Tally& tally, std::span<const std::string_view> counts) {
  for (const std::string_view what : counts) {
    fmt::print("{:12} {}\n", tally[what], what);
  }
  return std::ranges::all_of(counts, [&](std::string_view what) { return tally[what] > 0; });
}

}  // namespace
}  // namespace quadrille::scoreboard

int main(int argc, char** argv) try {
  using namespace quadrille::scoreboard;
  Options options;
  CLI::App app("Compares the RTL of deepen jobs with the model, in every clock");
  app.add_option("--seed", options.seed, "The first seed")->check(CLI::PositiveNumber);
  app.add_option("--seeds", options.seeds, "How many to run")->check(CLI::PositiveNumber);
  app.add_option("--nodes", options.nodes, "Run further seeds until this many are compared");
  app.add_option("--clocks", options.clocks, "About how long each runs");
  app.add_flag("--directed", options.directed, "Send the directed cases, not random jobs");
  app.add_option("--events", options.events,
                 "Only these of the seed's events: FIRST,LAST,FIRST,LAST...")
      ->delimiter(',');
  app.add_option("--until", options.ending.until, "Stop after this clock");
  app.add_option("--shrinking-runs", options.shrinking_runs, "The most to spend on a failure");
  app.add_option("--require", options.required, "The counts that must not be 0")
      ->check(CLI::IsMember({"none", "common", "all"}));
  app.add_option("--waveform", options.ending.waveform,
                 "Where traced_scoreboard writes the last clocks");
  CLI11_PARSE(app, argc, argv);

  Tally tally;
  for (const int end = options.seed + options.seeds;
       options.seed < end || tally["nodes"] < options.nodes; ++options.seed) {
    if (!passes(options, tally)) {
      return 1;
    }
  }
  fmt::print("The RTL and the model agree:\n");
  const bool common = report(tally, kCommonCounts) || options.required == "none";
  const bool rare = report(tally, kRareCounts) || options.required != "all";
  const bool directed = !options.directed || report(tally, kDirectedCounts);
  return common && rare && directed ? 0 : 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "error: {}\n", error.what());
  return 2;
}
