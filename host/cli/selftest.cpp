#include "selftest/selftest.hpp"

#include <fmt/format.h>

#include "cards/timed_cards.hpp"
#include "cli/commands.hpp"
#include "quadrille/error.hpp"

namespace quadrille::cli {
namespace {

ExitStatus run_selftest(const Globals& globals, bool tests_sdram) {
  globals.refuse_fen("selftest");
  if (std::ranges::count(globals.cards, kHostAlone) != 0) {
    throw InputError(fmt::format("{} is the host alone, so there is no card to test", kHostAlone));
  }
  int passed = 0;
  int failed = 0;
  Json extras = Json::object();
  const auto tell = [&](const SelftestStage& stage) {
    passed += stage.passed;
    failed += stage.failed;
    if (stage.link) {
      if (stage.link->baud) {
        extras["baud"] = *stage.link->baud;
      }
      extras.update({{"round_trip_seconds", stage.link->echo.round_trip.count()},
                     {"bytes_per_second", stage.link->echo.bytes_a_second},
                     {"link_faults", stage.link->echo.faults}});
    }
    if (stage.searches) {
      extras["searches"] = extras.value("searches", true) && *stage.searches;
    }
    if (!globals.json) {
      print_output("  {:<9} {} of {}{}\n", stage.name, stage.passed, stage.passed + stage.failed,
                   stage.detail.empty() ? "" : ": " + stage.detail);
    }
    if (stage.failed > 0) {
      extras.emplace("failed_layer", stage.name);
      print_error("quadrille: the {} layer failed: {}\n", stage.name, stage.first_failure);
    }
  };
  Selftest selftest(tell, tests_sdram);
  for (const std::string& name : globals.cards) {
    if (!globals.json) {
      print_output("{}\n", name);
    }
    selftest.run(name, globals.card_options());
  }

  if (globals.json) {
    Json result = {{"passed", passed}, {"failed", failed}};
    result.update(extras);
    print_json(result);
  } else {
    print_output("{} passed, {} failed\n", passed, failed);
  }
  return failed == 0 ? Success : Failure;
}

}  // namespace

Command add_selftest(CLI::App& app) {
  CLI::App* parser =
      app.add_subcommand("selftest", "Check the card, from its link to every kind of job");
  const auto no_sdram = std::make_shared<bool>();
  parser->add_flag("--no-sdram", *no_sdram,
                   "For an image that was built without its board's SDRAM");
  return {parser, [no_sdram](const Globals& globals) { return run_selftest(globals, !*no_sdram); }};
}

}  // namespace quadrille::cli
