#include "study/terminal_game.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ostream>
#include <system_error>

#include "common/text.hpp"
#include "engine/strength.hpp"
#include "formats/san.hpp"
#include "quadrille/error.hpp"
#include "study/diagram.hpp"
#include "text/escape.hpp"

namespace quadrille::study {
namespace {

constexpr std::string_view kHelp =
    "Type a move, such as Nf3, O-O, e8=Q or g1f3, or one of these:\n"
    "  board   show the board\n"
    "  moves   list the legal moves\n"
    "  hint    ask what the engine would play\n"
    "  undo    take back your last move\n"
    "  fen     print the position as a FEN\n"
    "  pgn     print the game so far\n"
    "  save F  add the game so far to the file F, for --resume\n"
    "  resign  give the game up\n"
    "  quit    leave the game unfinished\n";

std::string elo_tag(Color color) { return fmt::format("{}Elo", color_name(color)); }

}  // namespace

GameSetup GameSetup::of(const PgnGame& saved) {
  if (saved.result != "*") {
    throw InputError(fmt::format("it has ended, {}", saved.result));
  }
  GameSetup setup{saved.start};
  for (const PgnMove& played : saved.moves) {
    if (!played.move) {
      throw InputError("it has a null move");
    }
    setup.moves.push_back(played.move);
  }
  setup.human = setup.moves.size() % 2 == 0 ? saved.start.mover() : !saved.start.mover();
  for (const Color color : {White, Black}) {
    if (saved.tag(color_name(color)).value_or("").starts_with("Quadrille")) {
      setup.human = !color;
      const auto elo = parse_integer<int>(saved.tag(elo_tag(color)).value_or(""));
      setup.elo = elo ? std::optional(std::clamp(*elo, kLeastElo, kMostElo)) : std::nullopt;
    }
  }
  return setup;
}

TerminalGame::TerminalGame(const GameSetup& setup, const Analyst& analyst, const Book* book,
                           Terminal terminal)
    : start_(setup.start),
      human_(setup.human),
      elo_(setup.elo),
      analyst_(analyst),
      book_(book),
      terminal_(std::move(terminal)) {
  replay(setup.moves);
}

void TerminalGame::run() {
  terminal_.out << fmt::format("You play {}{}. Type a move, or help.\n", color_name(human_),
                               elo_ ? fmt::format(", against {} Elo", *elo_) : "");
  if (position().mover() == human_ || ending_) {
    show_board();
  }
  while (!ending_ && !analyst_.interrupted()) {
    if (position().mover() != human_) {
      engine_turn();
    } else if (!human_turn()) {
      break;
    }
  }
  terminal_.out << fmt::format("Result: {} ({})\n", result(), reason()) << std::flush;
}

bool TerminalGame::human_turn() {
  terminal_.out << std::flush;
  const auto line = terminal_.read(move_number(position()) + ' ');
  if (!line || analyst_.interrupted()) {
    terminal_.out << '\n';
    return false;
  }
  const std::vector<std::string_view> words = split_words(*line);
  const std::string command = fmt::format("{}", fmt::join(words, " "));
  if (const std::string word = in_small_letters(command); word == "quit" || word == "exit") {
    return false;
  }
  try {
    if (!words.empty() && same_ignoring_case(words.front(), "save")) {
      save(words.size() > 1 ? std::string(words[1].begin(), words.back().end()) : "");
    } else {
      obey(command);
    }
  } catch (const InputError& error) {
    terminal_.out << terminal_text(error.what()) << "\nTry again, or type help.\n";
  }
  return true;
}

void TerminalGame::obey(std::string_view command) {
  const std::string word = in_small_letters(command);
  if (word == "help" || word == "?") {
    terminal_.out << kHelp;
  } else if (word == "board") {
    show_board();
  } else if (word == "moves") {
    show_moves();
  } else if (word == "hint") {
    const Choice choice = choose(std::nullopt);
    terminal_.out << fmt::format("Hint: {} ({})\n", to_san(position(), choice.move), choice.basis);
    if (elo_) {
      analyst_.engine.new_game();  // or the opponent would play from the hint's table
    }
  } else if (word == "undo") {
    undo();
  } else if (word == "fen") {
    terminal_.out << to_fen(position()) << '\n';
  } else if (word == "pgn") {
    terminal_.out << '\n' << to_pgn(record());
  } else if (word == "resign") {
    ending_ = Outcome::loss_for(human_, human_ == White ? "White resigns" : "Black resigns");
  } else if (!word.empty()) {
    play(parse_san(position(), command));
    if (ending_) {
      show_board();
    }
  }
}

void TerminalGame::engine_turn() {
  terminal_.out << std::flush;
  const Choice choice = choose(elo_);
  if (!analyst_.interrupted()) {
    terminal_.out << fmt::format("Quadrille plays {} ({})\n",
                                 to_numbered_san(position(), {&choice.move, 1}), choice.basis);
    play(choice.move);
    show_board();
  }
}

TerminalGame::Choice TerminalGame::choose(std::optional<int> elo) {
  if (const auto move = book_ ? book_->pick(game_, random_) : std::nullopt) {
    return {*move, "book"};
  }
  Analyst analyst = analyst_;
  if (elo) {
    limit_strength(analyst.limits, *elo, random_());
  }
  const SearchResult result = analyst.search(game_);
  return {result.best_move(),
          fmt::format("{} for White at depth {}", score_text(result.score, position().mover()),
                      result.depth)};
}

void TerminalGame::play(Move move) {
  const Color mover = position().mover();
  const Bitboard before = position().pieces(mover);
  game_.play(move);
  moves_.push_back(move);
  last_move_ = (before ^ position().pieces(mover)) | bit(move.from()) | bit(move.to());
  ending_ = outcome_of(game_);
}

void TerminalGame::replay(const std::vector<Move>& moves) {
  game_ = Game(start_);
  moves_.clear();
  last_move_ = 0;
  ending_ = outcome_of(game_);
  for (const Move move : moves) {
    play(move);
  }
}

void TerminalGame::undo() {
  if (moves_.size() < 2) {
    terminal_.out << "You have no move to take back.\n";
    return;
  }
  replay({moves_.begin(), moves_.end() - 2});
  show_board();
}

void TerminalGame::save(const std::string& path) {
  if (path.empty()) {
    throw InputError("save needs a file, as in: save game.pgn");
  }
  try {
    terminal_.save(path, record());
  } catch (const std::system_error& error) {
    throw InputError(error.what());
  }
  terminal_.out << "Saved.\n";
}

void TerminalGame::show_board() {
  terminal_.out << (terminal_.coloured ? coloured_diagram(position(), human_, last_move_)
                                       : plain_diagram(position(), human_));
}

void TerminalGame::show_moves() {
  std::vector<std::string> names;
  for (const FlaggedMove legal : legal_moves(position())) {
    names.push_back(to_san(position(), legal.move()));
  }
  std::ranges::sort(names);
  terminal_.out << fmt::format("{}\n", fmt::join(names, " "));
}

PgnGame TerminalGame::record() const {
  PgnGame game{.tags = {{"Event", "Casual game"},
                        {"Date", pgn_today()},
                        {color_name(human_), "Player"},
                        {color_name(!human_), "Quadrille " QUADRILLE_VERSION}},
               .start = start_,
               .result = result()};
  if (elo_) {
    game.set_tag(elo_tag(!human_), std::to_string(*elo_));
  }
  for (const Move move : moves_) {
    game.moves.push_back({.move = move});
  }
  if (ending_) {
    (game.moves.empty() ? game.comment : game.moves.back().comment) = ending_->reason;
  }
  return game;
}

}  // namespace quadrille::study
