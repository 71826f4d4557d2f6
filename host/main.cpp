#include <iostream>

#include "cards/interrupt.hpp"
#include "cards/timed_cards.hpp"
#include "cli/grammar.hpp"
#include "quadrille/error.hpp"
#include "uci/server.hpp"

namespace quadrille::cli {
namespace {

/// Shaping the jobs is asking for them.
void settle_offload(Offload& offload) {
  if (offload.in_flight || offload.job_depth) {
    if (offload.mode == Offload::Mode::Off) {
      throw InputError("--in-flight and --job-depth do not apply with --offload off");
    }
    offload.mode = Offload::Mode::On;
  }
}

ExitStatus speak_uci(const Globals& globals) {
  globals.refuse_fen("UCI, which takes a position command");
  if (globals.json) {
    throw InputError("--json needs a command");
  }
  uci::serve(std::cin, std::cout,
             {globals.cards, globals.threads, globals.chess960, globals.timeout_scale,
              globals.weights.value_or("shipped"), globals.link, globals.offload,
              globals.card_options().open_rtl, globals.endgames.value_or("")});
  return Success;
}

ExitStatus run(int argc, char** argv) {
  auto [app, globals, commands] = Grammar();
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? Success : BadInput;
  }

  std::ranges::for_each(globals.cards, check_card_name);
  check_link(globals.cards, globals.link);
  if (globals.traces && std::ranges::count(globals.cards, "rtl") == 0 &&
      !app.got_subcommand("explain")) {
    throw InputError("--trace needs --card rtl");
  }
  settle_offload(globals.offload);
  for (const Command& command : commands) {
    if (command.parser->parsed()) {
      const ExitStatus status = command.run(globals);
      if (std::fflush(stdout) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot write the output");
      }
      return status;
    }
  }
  return speak_uci(globals);
}

ExitStatus fail(const std::exception& error, ExitStatus status) {
  std::cerr << "quadrille: " << error.what() << '\n';
  return status;
}

ExitStatus run_guarded(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const InputError& error) {
    return fail(error, BadInput);
  } catch (const std::exception& error) {
    return fail(error, Failure);
  }
}

}  // namespace
}  // namespace quadrille::cli

int main(int argc, char** argv) {
  const int status = quadrille::cli::run_guarded(argc, argv);
  quadrille::resume_interrupt();
  return status;
}
