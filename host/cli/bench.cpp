#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/offload_option.hpp"
#include "quadrille/error.hpp"
#include "quadrille/fen.hpp"
#include "search/bench_positions.hpp"
#include "search/engine.hpp"

namespace quadrille::cli {
namespace {

constexpr int kEmulatorDepth = 15;
/// Other cards take milliseconds a node.
constexpr int kCardDepth = 2;

ExitStatus run_bench(std::optional<int> chosen_depth, const Globals& globals) {
  globals.refuse_fen("bench");
  if (globals.threads > 1 || globals.cards.size() > 1) {
    throw InputError("bench runs on one card and one thread, so that its node count repeats");
  }
  const int depth =
      chosen_depth.value_or(globals.cards.front() == "emulator" ? kEmulatorDepth : kCardDepth);
  const CardSet cards = globals.open_cards();
  Engine engine = globals.engine();
  std::uint64_t nodes = 0;
  Seconds elapsed{};
  for (const std::string_view fen : kBenchPositions) {
    const Position position = parse_fen(fen).position;
    engine.new_game();
    SearchControl control({.depth = depth});
    const SearchResult result = engine.search(cards, Game(position), control);
    nodes += result.nodes;
    elapsed += result.elapsed;
    if (!globals.json) {
      fmt::print("{:>10} {:<5} {}\n", result.nodes,
                 to_uci(position, result.best_move(), globals.style()), fen);
    }
  }

  if (globals.json) {
    Json object = {
        {"nodes", nodes}, {"card_nodes", 0}, {"seconds", elapsed.count()}, {"depth", depth}};
    add_cycles(cards, object);
    print_json(object);
  } else {
    print_cycles(cards);
    fmt::print("{} nodes {:.0f} nps\n", nodes, static_cast<double>(nodes) / elapsed.count());
  }
  return Success;
}

}  // namespace

Command add_bench(CLI::App& app) {
  const auto depth = std::make_shared<std::optional<int>>();
  CLI::App* parser =
      app.add_subcommand("bench", "Search fixed positions, for a repeatable node count");
  parser
      ->add_option("--depth", *depth,
                   fmt::format("Plies; by default {} on the emulator and {} on other cards",
                               kEmulatorDepth, kCardDepth))
      ->transform(whole_number(1, kMaxDepth));
  add_offload_option(*parser);
  return {parser, [depth](const Globals& globals) { return run_bench(*depth, globals); }};
}

}  // namespace quadrille::cli
