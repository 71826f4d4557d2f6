#include "study/terminal_game.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>
#include <istream>
#include <ostream>
#include <utility>

#include "notation/san.hpp"
#include "quadrille/error.hpp"
#include "quadrille/text.hpp"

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
    "  resign  give the game up\n"
    "  quit    leave the game unfinished\n";

/// With single spaces between its words. Empty at the end of the input.
std::optional<std::string> read_command(std::istream& in) {
  std::string line;
  for (char letter = 0; in.get(letter) && letter != '\n';) {
    line += letter;
    if (line.size() > LineReader::kLongestLine) {
      throw InputError(fmt::format("a line is longer than {} bytes", LineReader::kLongestLine));
    }
  }
  if (!in && line.empty()) {
    return std::nullopt;
  }
  return fmt::format("{}", fmt::join(split_words(line), " "));
}

std::string diagram(const Position& position, Color viewer) {
  const auto seen = [&](int row, int column) {
    return viewer == White ? square_at(column, 7 - row) : square_at(7 - column, row);
  };
  std::string text = "\n";
  for (int row = 0; row < 8; ++row) {
    text += fmt::format(" {} ", rank_of(seen(row, 0)) + 1);
    for (int column = 0; column < 8; ++column) {
      const Square square = seen(row, column);
      const std::string_view letters =
          contains(position.pieces(White), square) ? ".PNBRQK" : ".pnbrqk";
      text += {' ', letters[position.kind_at(square)]};
    }
    text += '\n';
  }
  return text + (viewer == White ? "    a b c d e f g h\n\n" : "    h g f e d c b a\n\n");
}

}  // namespace

TerminalGame::TerminalGame(const Position& start, Color human, const Analyst& analyst,
                           const Book* book, std::ostream& out)
    : start_(start),
      human_(human),
      analyst_(analyst),
      book_(book),
      out_(out),
      game_(start),
      ending_(ending_of(game_)) {}

void TerminalGame::run(std::istream& in) {
  out_ << fmt::format("You play {}. Type a move, or help.\n", color_name(human_));
  if (position().mover() == human_ || ending_) {
    show_board();
  }
  while (!ending_ && !analyst_.interrupted()) {
    if (position().mover() != human_) {
      engine_turn();
    } else if (!human_turn(in)) {
      break;
    }
  }
  out_ << fmt::format("Result: {} ({})\n", result(), reason()) << std::flush;
}

bool TerminalGame::human_turn(std::istream& in) {
  out_ << move_number(position()) << ' ' << std::flush;
  const auto command = read_command(in);
  if (!command || analyst_.interrupted()) {
    out_ << '\n';
    return false;
  }
  if (const std::string word = in_small_letters(*command); word == "quit" || word == "exit") {
    return false;
  }
  try {
    obey(*command);
  } catch (const InputError& error) {
    out_ << error.what() << "\nTry again, or type help.\n";
  }
  return true;
}

void TerminalGame::obey(std::string_view command) {
  const std::string word = in_small_letters(command);
  if (word == "help" || word == "?") {
    out_ << kHelp;
  } else if (word == "board") {
    show_board();
  } else if (word == "moves") {
    show_moves();
  } else if (word == "hint") {
    const Choice choice = choose();
    out_ << fmt::format("Hint: {} ({})\n", to_san(position(), choice.move), choice.basis);
  } else if (word == "undo") {
    undo();
  } else if (word == "fen") {
    out_ << to_fen(position()) << '\n';
  } else if (word == "pgn") {
    out_ << '\n' << to_pgn(record());
  } else if (word == "resign") {
    ending_ = Ending::loss_for(human_, human_ == White ? "White resigns" : "Black resigns");
  } else if (!word.empty()) {
    play(parse_san(position(), command));
    if (ending_) {
      show_board();
    }
  }
}

void TerminalGame::engine_turn() {
  out_ << std::flush;
  const Choice choice = choose();
  if (!analyst_.interrupted()) {
    out_ << fmt::format("Quadrille plays {} ({})\n", to_numbered_san(position(), {&choice.move, 1}),
                        choice.basis);
    play(choice.move);
    show_board();
  }
}

TerminalGame::Choice TerminalGame::choose() {
  if (const auto move = book_ ? book_->pick(game_, random_) : std::nullopt) {
    return {*move, "book"};
  }
  const SearchResult result = analyst_.search(game_);
  return {result.best_move(),
          fmt::format("{} for White at depth {}", score_text(result.score, position().mover()),
                      result.depth)};
}

void TerminalGame::play(Move move) {
  game_.play(move);
  moves_.push_back(move);
  ending_ = ending_of(game_);
}

void TerminalGame::undo() {
  if (moves_.size() < 2) {
    out_ << "You have no move to take back.\n";
    return;
  }
  moves_.resize(moves_.size() - 2);
  game_ = Game(start_);
  for (const Move move : std::exchange(moves_, {})) {
    play(move);
  }
  show_board();
}

void TerminalGame::show_board() { out_ << diagram(position(), human_); }

void TerminalGame::show_moves() {
  std::vector<std::string> names;
  for (const FlaggedMove legal : emulator::legal_moves(position())) {
    names.push_back(to_san(position(), legal.move()));
  }
  std::ranges::sort(names);
  out_ << fmt::format("{}\n", fmt::join(names, " "));
}

PgnGame TerminalGame::record() const {
  PgnGame game{.tags = {{"Event", "Casual game"},
                        {"Date", pgn_today()},
                        {color_name(human_), "Player"},
                        {color_name(!human_), "Quadrille " QUADRILLE_VERSION}},
               .start = start_,
               .result = result()};
  for (const Move move : moves_) {
    game.moves.push_back({.move = move});
  }
  if (ending_) {
    (game.moves.empty() ? game.comment : game.moves.back().comment) = ending_->reason;
  }
  return game;
}

}  // namespace quadrille::study
