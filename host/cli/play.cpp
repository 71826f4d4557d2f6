#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <map>

#include "cli/commands.hpp"
#include "cli/limit_options.hpp"
#include "engine/strength.hpp"
#include "formats/pgn_appender.hpp"
#include "os/descriptor.hpp"
#include "os/interrupt.hpp"
#include "os/line_editor.hpp"
#include "quadrille/error.hpp"
#include "study/terminal_game.hpp"

namespace quadrille::cli {
namespace {

constexpr Milliseconds kPlayTime{1000};

struct PlayArguments {
  std::optional<std::string> side;
  std::optional<std::string> book;
  std::optional<std::string> pgn;
  std::optional<std::string> resume;
  std::optional<int> elo;
  LimitOptions limits;
  StyleOption style;
};

std::string_view variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// Adds the game to files, but not to one that ends with it as it stands.
class Saves {
 public:
  void note(const std::string& path, const PgnGame& game) { last_in(path) = to_pgn(game); }

  void add(const std::string& path, const PgnAppender& file, const PgnGame& game) {
    if (const std::string text = to_pgn(game); last_in(path) != text) {
      file.add(text);
      last_in(path) = text;
    }
  }

 private:
  std::string& last_in(const std::string& path) {
    std::error_code ignored;  // as for a pipe, which holds nothing
    return last_[std::filesystem::weakly_canonical(path, ignored)];
  }

  std::map<std::filesystem::path, std::string> last_;
};

/// Of the last game in the file.
study::GameSetup saved_setup(const std::string& path, const Globals& globals) {
  // It is read as an output, since the game is saved there again.
  LineReader text(globals.text_file(path), InputFile::Use::Output);
  std::optional<PgnGame> last;
  std::optional<SkippedGame> bad;
  read_pgn(
      text, globals.letters(), warn,
      [&](PgnGame& game) {
        last = std::move(game);
        bad.reset();
      },
      [&](const SkippedGame& game) { bad = game; });
  if (bad) {
    refuse_game(*bad);
  }
  try {
    return study::GameSetup::of(last.value());
  } catch (const InputError& error) {
    throw InputError(
        text.locate(last->line, fmt::format("the last game cannot be resumed: {}", error.what())));
  }
}

study::GameSetup setup_of(const PlayArguments& arguments, const Globals& globals) {
  study::GameSetup setup;
  if (arguments.resume) {
    globals.refuse_fen("play --resume");
    setup = saved_setup(*arguments.resume, globals);
  } else {
    setup.start = globals.position();
    setup.human = setup.start.mover();
  }
  return setup;
}

std::optional<std::string> read_piped_line(std::istream& in) {
  std::string line;
  for (char letter = 0; in.get(letter) && letter != '\n';) {
    line += letter;
    if (line.size() > LineReader::kLongestLine) {
      throw InputError(fmt::format("a line is longer than {} bytes", LineReader::kLongestLine));
    }
  }
  return in || !line.empty() ? std::optional(line) : std::nullopt;
}

study::Terminal terminal_on(std::FILE* screen, std::ostream& out) {
  const bool capable = is_terminal(fileno(screen)) && variable("TERM") != "dumb";
  study::Terminal terminal = {[&out](const std::string& prompt) {
                                out << prompt << std::flush;
                                return read_piped_line(std::cin);
                              },
                              out, capable && variable("NO_COLOR").empty()};
  if (capable && is_terminal(STDIN_FILENO)) {
    terminal.read = [editor = std::make_shared<LineEditor>(screen)](const std::string& prompt) {
      return editor->read(prompt);
    };
  }
  return terminal;
}

ExitStatus run_play(const PlayArguments& arguments, const Globals& globals) {
  reserve_standard_input("your moves");
  const study::GameSetup stored = setup_of(arguments, globals);
  study::GameSetup setup = stored;
  if (arguments.side) {
    setup.human = arguments.side == "white" ? White : Black;
  }
  setup.elo = arguments.elo ? arguments.elo : setup.elo;
  const auto book = arguments.book ? std::make_unique<Book>(*arguments.book) : nullptr;
  Limits limits = arguments.limits.limits(kPlayTime);
  arguments.style.apply_to(limits);
  const CardSet cards = globals.open_cards_to_search();
  Engine engine = globals.engine();
  engine.get_ready(cards);
  const auto& path = arguments.pgn ? arguments.pgn : arguments.resume;
  const auto saved = path ? std::make_unique<PgnAppender>(*path) : nullptr;
  // Ctrl-C must wait until the game is saved, and the terminal is as it was.
  const bool defers = saved || is_terminal(STDIN_FILENO);
  const study::Analyst analyst{engine, cards, limits, defers ? &defer_interrupt() : nullptr};
  study::Terminal terminal =
      globals.json ? terminal_on(stderr, std::cerr) : terminal_on(stdout, std::cout);
  Saves saves;
  terminal.save = [&](const std::string& typed, const PgnGame& record) {
    const std::string file =
        typed.starts_with("~/") ? std::string(variable("HOME")) + typed.substr(1) : typed;
    saves.add(file, PgnAppender(file), record);
  };
  if (arguments.resume) {
    // The file's game is unfinished, even where the rules would end it at once.
    PgnGame held = study::TerminalGame(stored, analyst, nullptr, terminal).record();
    held.result = "*";
    saves.note(*arguments.resume, held);
  }
  study::TerminalGame game(setup, analyst, book.get(), terminal);
  const auto save = [&] {
    if (saved && (arguments.resume || !game.moves().empty())) {
      try {
        saves.add(*path, *saved, game.record());
      } catch (const std::system_error&) {
        print_error("The game could not be saved, so here it is:\n\n{}", to_pgn(game.record()));
        throw;
      }
    }
  };
  try {
    game.run();
  } catch (const std::exception&) {
    save();
    throw;
  }
  save();

  if (globals.json) {
    print_json({{"result", game.result()},
                {"reason", game.reason()},
                {"moves", to_uci(setup.start, game.moves(), globals.style())},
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
  parser->add_option("--resume", arguments->resume, "Go on with the last game in this file")
      ->type_name("FILE");
  parser->add_option("--elo", arguments->elo, "Limit the engine's strength")
      ->transform(whole_number(kLeastElo, kMostElo));
  arguments->limits.add_to(*parser);
  arguments->style.add_to(*parser);
  return {parser, [arguments](const Globals& globals) { return run_play(*arguments, globals); }};
}

}  // namespace quadrille::cli
