#include "cli/grammar.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cards/timed_cards.hpp"
#include "cli/commands.hpp"

namespace quadrille::cli {
namespace {

void add_offload_options(CLI::App& app, Offload& offload) {
  app.add_option_function<std::string>(
         "--offload",
         [&offload](const std::string& name) { offload.mode = Offload::mode_named(name); },
         "Whether the card searches too")
      ->check(CLI::IsMember(
          std::vector<std::string>(Offload::kModeNames.begin(), Offload::kModeNames.end())));
  app.add_option("--in-flight", offload.in_flight, "The most of the cards' contexts to use")
      ->transform(whole_number(1, Offload::kMostInFlight));
}

void add_global_options(CLI::App& app, Globals& globals) {
  app.add_option("--card", globals.cards,
                 "emulator (the default), rtl, timed:BOARD[:rtl], timed:host, usb[:SELECTOR], "
                 "serial:PATH or pcie[:ADDRESS]; may be repeated")
      ->allow_extra_args(false);
  app.add_option("--link", globals.link,
                 fmt::format("For a timed board, one of {}", fmt::join(link_names(), ", ")));
  app.add_option_function<std::string>(
      "--trace",
      [&](const std::string& path) { globals.traces = std::make_shared<TraceFiles>(path); },
      "For --card rtl: write every signal to this FST file");
  add_offload_options(app, globals.offload);
  app.add_option("--fen", globals.fen, "The position; by default, the start position");
  app.add_option("--weights", globals.weights, "The evaluation: shipped, plain or a file");
  app.add_option("--endgames", globals.endgames, "Endgame tables: a folder of them, or one file");
  app.add_option("--encoding", globals.encoding,
                 "Turn PGN and EPD from this code page, such as windows-1252, into UTF-8")
      ->type_name("NAME");
  app.add_flag("--chess960", globals.chess960, "Write castling as king takes rook");
  app.add_option("--threads", globals.threads, "Emulator threads")
      ->transform(whole_number(1, kMostThreads));
  app.add_option("--timeout-scale", globals.timeout_scale, "Stretch the link's timeouts by this")
      ->check([](const std::string& text) {
        const double scale = std::strtod(text.c_str(), nullptr);
        return scale >= 0.001 && scale <= 1e6 ? "" : quote(text) + " is not from 0.001 to 1000000";
      });
  app.add_flag("--tune", globals.tune, "Make each of the search's margins a UCI option");
  app.add_flag("--json", globals.json, "Print one JSON object");
  app.set_version_flag("--version", "Quadrille " QUADRILLE_VERSION);
}

}  // namespace

Grammar::Grammar()
    : app("A chess coprocessor and its engine. With no command, it speaks UCI.", "quadrille") {
  app.fallthrough();
  app.allow_windows_style_options(false);  // or a path that starts with / would be one
  app.require_subcommand(0, 1);
  add_global_options(app, globals);
  commands = {add_moves(app),    add_explain(app), add_perft(app),   add_analyse(app),
              add_bench(app),    add_solve(app),   add_mate(app),    add_annotate(app),
              add_play(app),     add_learn(app),   add_endgame(app), add_match(app),
              add_selftest(app), add_devices(app), add_flash(app)};
  for (const Command& command : commands) {
    command.parser->footer("'quadrille --help' lists the options that every command takes.");
  }
}

}  // namespace quadrille::cli
