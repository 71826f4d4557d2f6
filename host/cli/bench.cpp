#include "engine/bench.hpp"

#include <fmt/format.h>

#include "cards/timed_cards.hpp"
#include "cli/commands.hpp"
#include "engine/engine.hpp"
#include "quadrille/error.hpp"

namespace quadrille::cli {
namespace {

/// Other cards take milliseconds a node.
constexpr int kCardDepth = 2;
constexpr int kOffloadDepth = 6;

int usual_depth(const Globals& globals) {
  if (globals.cards.front() == "emulator" || globals.cards.front() == kHostAlone) {
    return kBenchDepth;
  }
  return globals.offload.mode == Offload::Mode::On ? kOffloadDepth : kCardDepth;
}

ExitStatus run_bench(std::optional<int> chosen_depth, const Globals& globals) {
  globals.refuse_fen("bench");
  if (globals.threads > 1 || globals.cards.size() > 1) {
    throw InputError("bench runs on one card and one thread, so that its node count repeats");
  }
  const int depth = chosen_depth.value_or(usual_depth(globals));
  const Offload offload =
      globals.offload.mode == Offload::Mode::On ? globals.offload : kSameOnEveryCard;
  const CardSet cards = globals.open_cards();
  Engine engine = globals.engine();
  engine.set_offload(offload);
  engine.get_ready(cards);
  const BenchTotals totals =
      quadrille::run_bench(engine, cards, depth, globals.style(), [&](const std::string& line) {
        if (!globals.json) {
          print_output("{}\n", line);
        }
      });

  if (globals.json) {
    Json object = {{"nodes", totals.nodes},
                   {"card_nodes", totals.card_nodes},
                   {"seconds", totals.elapsed.count()},
                   {"depth", depth}};
    add_cycles(cards, object);
    print_json(object);
  } else {
    print_cycles(cards);
    print_output("{}\n", totals.last_line());
  }
  return Success;
}

}  // namespace

Command add_bench(CLI::App& app) {
  const auto depth = std::make_shared<std::optional<int>>();
  CLI::App* parser =
      app.add_subcommand("bench", "Search fixed positions, for a repeatable node count");
  parser
      ->add_option(
          "--depth", *depth,
          fmt::format(
              "Plies; by default {} on the emulator, and on other cards {}, or {} with offload on",
              kBenchDepth, kCardDepth, kOffloadDepth))
      ->transform(whole_number(1, kMaxDepth));
  return {parser, [depth](const Globals& globals) { return run_bench(*depth, globals); }};
}

}  // namespace quadrille::cli
