#include <fmt/format.h>

#include "cards/timed_cards.hpp"
#include "cli/commands.hpp"
#include "engine/bench_positions.hpp"
#include "engine/card_warnings.hpp"
#include "engine/engine.hpp"
#include "quadrille/error.hpp"
#include "quadrille/fen.hpp"

namespace quadrille::cli {
namespace {

constexpr int kEmulatorDepth = 15;
/// Other cards take milliseconds a node.
constexpr int kCardDepth = 2;
constexpr int kOffloadDepth = 6;

int usual_depth(const Globals& globals) {
  if (globals.cards.front() == "emulator" || globals.cards.front() == kHostAlone) {
    return kEmulatorDepth;
  }
  return globals.offload.mode == Offload::Mode::On ? kOffloadDepth : kCardDepth;
}

/// The two ways that give the same count on every card.
Offload repeatable(const Offload& asked) {
  if (asked.in_flight.value_or(1) != 1) {
    throw InputError("bench keeps one job in flight, so that its node count repeats");
  }
  if (asked.mode != Offload::Mode::On) {
    return {.mode = Offload::Mode::Off};
  }
  return {.mode = asked.mode,
          .in_flight = 1,
          .job_depth = asked.job_depth.value_or(Offload::kPlainJobDepth)};
}

ExitStatus run_bench(std::optional<int> chosen_depth, const Globals& globals) {
  globals.refuse_fen("bench");
  if (globals.threads > 1 || globals.cards.size() > 1) {
    throw InputError("bench runs on one card and one thread, so that its node count repeats");
  }
  const int depth = chosen_depth.value_or(usual_depth(globals));
  const Offload offload = repeatable(globals.offload);
  const CardSet cards = globals.open_cards();
  Engine engine = globals.engine();
  engine.set_offload(offload);
  engine.get_ready(cards);
  if (engine.drops_network(cards)) {
    warn(std::string(kTablesAloneNotice));
  }
  std::uint64_t nodes = 0;
  std::uint64_t card_nodes = 0;
  Seconds elapsed{};
  for (const std::string_view fen : kBenchPositions) {
    const Position position = parse_fen(fen).position;
    engine.new_game();
    const Stopwatch stopwatch;
    SearchControl control({.depth = depth});
    const SearchResult result = engine.search(cards, Game(position), control);
    nodes += result.nodes;
    card_nodes += result.card_nodes;
    elapsed += Seconds(stopwatch.seconds());
    if (!globals.json) {
      print_output("{:>10} {:<5} {}\n", result.nodes,
                   to_uci(position, result.best_move(), globals.style()), fen);
    }
  }

  if (globals.json) {
    Json object = {{"nodes", nodes},
                   {"card_nodes", card_nodes},
                   {"seconds", elapsed.count()},
                   {"depth", depth}};
    add_cycles(cards, object);
    print_json(object);
  } else {
    print_cycles(cards);
    print_output("{} nodes {:.0f} nps\n", nodes, static_cast<double>(nodes) / elapsed.count());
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
              kEmulatorDepth, kCardDepth, kOffloadDepth))
      ->transform(whole_number(1, kMaxDepth));
  return {parser, [depth](const Globals& globals) { return run_bench(*depth, globals); }};
}

}  // namespace quadrille::cli
