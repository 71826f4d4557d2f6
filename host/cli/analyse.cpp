#include "cli/analyse.hpp"

#include <fmt/format.h>

#include <utility>

#include "cli/commands.hpp"
#include "cli/limit_options.hpp"
#include "engine/engine.hpp"
#include "uci/info.hpp"

namespace quadrille::cli {
namespace {

constexpr Milliseconds kAnalyseTime{3000};

struct AnalyseArguments {
  LimitOptions limits;
  std::optional<int> mate;
  int variations = 1;
  RecordRun::Options records;
  StyleOption style;
};

Limits limits_of(const AnalyseArguments& arguments) {
  Limits limits = arguments.mate && !arguments.limits.given()
                      ? Limits()
                      : arguments.limits.limits(kAnalyseTime);
  limits.mate = arguments.mate;
  limits.variations = arguments.variations;
  return limits;
}

Json score_json(Score score) {
  const auto mate = mate_in_moves(score);
  return mate ? Json{{"mate", *mate}} : Json{{"cp", score}};
}

ExitStatus run_analyse(const AnalyseArguments& arguments, const Globals& globals) {
  Limits limits = limits_of(arguments);
  const std::optional<style::Style> style = arguments.style.apply_to(limits);
  if (!arguments.records.file.empty()) {
    return analyse_file(arguments.records, limits, style, globals);
  }
  const Position position = globals.position();
  CardSet cards = globals.open_cards_to_search();
  Engine engine = globals.engine();
  engine.get_ready(cards);
  cards.restart_counts();
  std::optional<std::uint64_t> nodes_told;
  const Engine::Listener tell = [&](const SearchResult& result) {
    if (!globals.json && std::exchange(nodes_told, result.nodes) != result.nodes) {
      print_output("{}\n", uci::info_lines(position, result, engine.table().permille_full(),
                                           globals.style()));
    }
  };
  const Stopwatch stopwatch;
  SearchControl control(limits);
  const SearchResult result = engine.search(cards, Game(position), control, tell);

  if (globals.json) {
    Json object = analysis_json(position, result, stopwatch.seconds(), globals.style());
    add_cycles(cards, object);
    print_json(object);
  } else {
    tell(result);
    if (result.offloaded) {
      print_output("{}\n", uci::card_share_line(result));
    }
    print_cycles(cards);
    print_output("bestmove {}\n", to_uci(position, result.best_move(), globals.style()));
  }
  return Success;
}

}  // namespace

Json analysis_json(const Position& position, const SearchResult& result, double seconds,
                   CastlingStyle style) {
  Json object = {{"bestmove", to_uci(position, result.best_move(), style)},
                 {"score", score_json(result.score)},
                 {"pv", to_uci(position, result.line, style)},
                 {"depth", result.depth},
                 {"nodes", result.nodes},
                 {"card_nodes", result.card_nodes},
                 {"jobs", result.jobs},
                 {"endgame_hits", result.endgame_hits},
                 {"seconds", seconds}};
  for (const Variation& other : result.runners_up) {
    object["runners_up"].push_back({{"score", score_json(other.score)},
                                    {"pv", to_uci(position, other.line, style)},
                                    {"depth", other.depth}});
  }
  return object;
}

Command add_analyse(CLI::App& app) {
  const auto arguments = std::make_shared<AnalyseArguments>();
  CLI::App* parser =
      app.add_subcommand("analyse", "Search a position, or each of a file, for 3 s unless limited");
  arguments->records.add_to(*parser);
  parser->add_flag("--epd", arguments->records.epd, "Write a file's results as EPD")->needs("file");
  arguments->limits.add_to(*parser);
  parser->add_option("--mate", arguments->mate, "Try every line for a mate in this many moves")
      ->transform(whole_number(1, kMaxDepth / 2));
  parser->add_option("--multipv", arguments->variations, "How many of the best moves to score")
      ->transform(whole_number(1, kMostVariations));
  arguments->style.add_to(*parser);
  return {parser, [arguments](const Globals& globals) { return run_analyse(*arguments, globals); }};
}

}  // namespace quadrille::cli
