#include <fmt/format.h>

#include <iostream>

#include "cards/interrupt.hpp"
#include "cards/timed_cards.hpp"
#include "cli/commands.hpp"
#include "quadrille/error.hpp"
#include "uci/server.hpp"

namespace quadrille::cli {
namespace {

void add_offload_options(CLI::App& app, Offload& offload) {
  app.add_option_function<std::string>(
         "--offload",
         [&offload](const std::string& name) { offload.mode = Offload::mode_named(name); },
         "Whether to send the card whole subtrees")
      ->check(CLI::IsMember(
          std::vector<std::string>(Offload::kModeNames.begin(), Offload::kModeNames.end())));
  app.add_option("--in-flight", offload.in_flight, "The most subtrees to have out at once")
      ->transform(whole_number(1, Offload::kMostInFlight));
  app.add_option("--job-depth", offload.job_depth, "The deepest subtree to send, in plies")
      ->transform(whole_number(1, wire::kMaxSearchDepth));
}

/// Shaping the jobs is asking for them.
void settle_offload(Offload& offload) {
  if (offload.in_flight || offload.job_depth) {
    if (offload.mode == Offload::Mode::Off) {
      throw InputError("--in-flight and --job-depth do not apply with --offload off");
    }
    offload.mode = Offload::Mode::On;
  }
}

void add_global_options(CLI::App& app, Globals& globals) {
  app.add_option("--card", globals.cards,
                 "emulator (the default), rtl, timed:BOARD, usb[:SELECTOR] or pcie[:ADDRESS]; may "
                 "be repeated")
      ->allow_extra_args(false);
  app.add_option("--link", globals.link, "For a timed board: uart-3m, uart-12m, usb-hs or pcie");
  app.add_option_function<std::string>(
      "--trace",
      [&](const std::string& path) { globals.traces = std::make_shared<TraceFiles>(path); },
      "For --card rtl: write every signal to this FST file");
  add_offload_options(app, globals.offload);
  app.add_option("--fen", globals.fen, "The position; by default, the start position");
  app.add_option("--weights", globals.weights, "The evaluation: shipped, plain or a file");
  app.add_option("--endgames", globals.endgames, "Endgame tables: a folder of them, or one file");
  app.add_flag("--chess960", globals.chess960, "Write castling as king takes rook");
  app.add_option("--threads", globals.threads, "Emulator threads")
      ->transform(whole_number(1, kMostThreads));
  app.add_option("--timeout-scale", globals.timeout_scale, "Stretch the link's timeouts by this")
      ->check([](const std::string& text) {
        const double scale = std::strtod(text.c_str(), nullptr);
        return scale >= 0.001 && scale <= 1e6 ? "" : quote(text) + " is not from 0.001 to 1000000";
      });
  app.add_flag("--json", globals.json, "Print one JSON object");
  app.set_version_flag("--version", "Quadrille " QUADRILLE_VERSION);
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
  CLI::App app("A chess coprocessor and its engine. With no command, it speaks UCI.", "quadrille");
  Globals globals;
  app.fallthrough();
  app.require_subcommand(0, 1);
  add_global_options(app, globals);
  const std::vector<Command> commands = {
      add_moves(app), add_explain(app),  add_perft(app),   add_analyse(app), add_bench(app),
      add_solve(app), add_annotate(app), add_play(app),    add_learn(app),   add_endgame(app),
      add_match(app), add_selftest(app), add_devices(app), add_flash(app)};
  for (const Command& command : commands) {
    command.parser->footer("'quadrille --help' lists the options that every command takes.");
  }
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
