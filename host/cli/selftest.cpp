#include "selftest/selftest.hpp"

#include <fmt/format.h>

#include "cli/commands.hpp"

namespace quadrille::cli {
namespace {

ExitStatus run(const Globals& globals) {
  globals.refuse_fen("selftest");
  int passed = 0;
  int failed = 0;
  for (const SelftestStage& stage : run_selftest(globals.open_cards())) {
    passed += stage.passed;
    failed += stage.failed;
    if (!globals.json) {
      fmt::print("{:<9} {} of {}\n", stage.name, stage.passed, stage.passed + stage.failed);
    }
    if (stage.failed > 0) {
      fmt::print(stderr, "quadrille: {} failed: {}\n", stage.name, stage.first_failure);
    }
  }
  if (globals.json) {
    print_json({{"passed", passed}, {"failed", failed}});
  } else {
    fmt::print("{} passed, {} failed\n", passed, failed);
  }
  return failed == 0 ? Success : Failure;
}

}  // namespace

Command add_selftest(CLI::App& app) {
  return {app.add_subcommand("selftest", "Check the card on every kind of job"), run};
}

}  // namespace quadrille::cli
