#include <fmt/format.h>

#include <iostream>

#include "cli/commands.hpp"
#include "cli/limit_options.hpp"
#include "formats/pgn_appender.hpp"
#include "os/interrupt.hpp"
#include "quadrille/error.hpp"
#include "study/terminal_game.hpp"

namespace quadrille::cli {
namespace {

constexpr Milliseconds kPlayTime{1000};

struct PlayArguments {
  std::optional<std::string> side;
  std::optional<std::string> book;
  std::optional<std::string> pgn;
  LimitOptions limits;
  StyleOption style;
};

ExitStatus run_play(const PlayArguments& arguments, const Globals& globals) {
  reserve_standard_input("your moves");
  const Position start = globals.position();
  const Color chosen = arguments.side == "white" ? White : Black;
  const auto book = arguments.book ? std::make_unique<Book>(*arguments.book) : nullptr;
  Limits limits = arguments.limits.limits(kPlayTime);
  arguments.style.apply_to(limits);
  const CardSet cards = globals.open_cards_to_search();
  Engine engine = globals.engine();
  engine.get_ready(cards);
  const auto saved = arguments.pgn ? std::make_unique<PgnAppender>(*arguments.pgn) : nullptr;
  // Ctrl-C must wait until the game is saved.
  const study::Analyst analyst{engine, cards, limits, saved ? &defer_interrupt() : nullptr};
  study::TerminalGame game(start, arguments.side ? chosen : start.mover(), analyst, book.get(),
                           globals.json ? std::cerr : std::cout);
  const auto save = [&] {
    if (saved && !game.moves().empty()) {
      try {
        saved->add(to_pgn(game.record()));
      } catch (const std::system_error&) {
        print_error("The game could not be saved, so here it is:\n\n{}", to_pgn(game.record()));
        throw;
      }
    }
  };
  try {
    game.run(std::cin);
  } catch (const std::exception&) {
    save();
    throw;
  }
  save();

  if (globals.json) {
    print_json({{"result", game.result()},
                {"reason", game.reason()},
                {"moves", to_uci(start, game.moves(), globals.style())},
                {"fen", to_fen(game.position())}});
  }
  return Success;
}

}  // namespace

Command add_play(CLI::App& app) {
  const auto arguments = std::make_shared<PlayArguments>();
  CLI::App* parser =
      app.add_subcommand("play", "Play against the engine, which takes 1 s a move unless limited");
  parser->add_option("--side", arguments->side, "Your side; by default, the side to move")
      ->transform(CLI::IsMember({"white", "black"}, CLI::ignore_case));
  parser->add_option("--book", arguments->book, "A Polyglot opening book")->type_name("FILE");
  parser->add_option("--pgn", arguments->pgn, "Add the game to this file")->type_name("FILE");
  arguments->limits.add_to(*parser);
  arguments->style.add_to(*parser);
  return {parser, [arguments](const Globals& globals) { return run_play(*arguments, globals); }};
}

}  // namespace quadrille::cli
