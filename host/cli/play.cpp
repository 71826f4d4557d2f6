#include <fmt/format.h>

#include <fstream>
#include <iostream>

#include "cards/interrupt.hpp"
#include "cli/commands.hpp"
#include "cli/limit_options.hpp"
#include "os/output_file.hpp"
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
};

/// The line ends that put a blank line between what the file holds and another game.
std::string gap_after(const std::string& path) {
  std::ifstream file;
  if (can_read_twice(path)) {
    file.open(path, std::ios::binary);
  }
  std::string ends(2, '\0');
  if (!file.read(ends.data(), 2)) {
    return file.gcount() == 0 ? "" : "\n\n";
  }
  if (ends == "\xff\xfe" || ends == "\xfe\xff") {
    throw InputError(fmt::format("cannot add a game to {}: it is UTF-16, not UTF-8", path));
  }
  file.seekg(-2, std::ios::end).read(ends.data(), 2);
  if (ends.back() != '\n') {
    return "\n\n";
  }
  return ends.front() == '\n' ? "" : "\n";
}

ExitStatus run_play(const PlayArguments& arguments, const Globals& globals) {
  const Position start = globals.position();
  const Color chosen = arguments.side == "white" ? White : Black;
  const auto book = arguments.book ? std::make_unique<Book>(*arguments.book) : nullptr;
  const CardSet cards = globals.open_cards_to_search();
  const std::string gap = arguments.pgn ? gap_after(*arguments.pgn) : "";
  const auto saved = arguments.pgn ? std::make_unique<AppendedFile>(*arguments.pgn) : nullptr;
  Engine engine = globals.engine();
  // Ctrl-C must wait until the game is saved.
  const study::Analyst analyst{engine, cards, arguments.limits.limits(kPlayTime),
                               saved ? &defer_interrupt() : nullptr};
  study::TerminalGame game(start, arguments.side ? chosen : start.mover(), analyst, book.get(),
                           globals.json ? std::cerr : std::cout);
  const auto save = [&] {
    if (saved && !game.moves().empty()) {
      saved->write(gap + to_pgn(game.record()));
      saved->sync();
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
  return {parser, [arguments](const Globals& globals) { return run_play(*arguments, globals); }};
}

}  // namespace quadrille::cli
