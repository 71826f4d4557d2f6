#pragma once

#include <functional>
#include <iosfwd>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "chess/outcome.hpp"
#include "formats/pgn.hpp"
#include "formats/polyglot.hpp"
#include "study/analyst.hpp"

namespace quadrille::study {

/// How a game stands when play begins.
struct GameSetup {
  Position start;
  std::vector<Move> moves{};  ///< legal
  Color human = White;
  std::optional<int> elo{};  ///< the engine's, if it is limited

  /// Of an unfinished game. Where the tags name no player, the human has the move. Throws
  /// InputError.
  static GameSetup of(const PgnGame& saved);
};

struct Terminal {
  /// Shows a prompt, and gives a line; none at the end of the input.
  std::function<std::optional<std::string>(const std::string&)> read;
  std::ostream& out;
  bool coloured = false;
  /// For the `save` command. Throws InputError or std::system_error.
  std::function<void(const std::string& path, const PgnGame&)> save{};
};

/// A game between the engine and someone who types a move or a command on each line.
class TerminalGame {
 public:
  /// `book` may be null. It, `analyst` and the terminal's stream must outlive the game.
  TerminalGame(const GameSetup& setup, const Analyst& analyst, const Book* book, Terminal terminal);

  /// Returns when the game ends, the player leaves, or the analyst is interrupted.
  void run();

  [[nodiscard]] const Position& position() const { return game_.position(); }
  [[nodiscard]] const std::vector<Move>& moves() const { return moves_; }
  [[nodiscard]] std::string result() const {
    return std::string(ending_ ? kResults[ending_->white_half_points] : "*");
  }
  [[nodiscard]] std::string reason() const {
    return std::string(ending_ ? ending_->reason : "unfinished");
  }
  [[nodiscard]] PgnGame record() const;

 private:
  struct Choice {
    Move move;
    std::string basis;  ///< "book", or the score and depth
  };

  /// False if the player leaves.
  bool human_turn();
  void obey(std::string_view command);
  void engine_turn();
  Choice choose(std::optional<int> elo);
  void play(Move move);
  void replay(const std::vector<Move>& moves);
  void undo();
  void save(const std::string& path);
  void show_board();
  void show_moves();

  Position start_;
  Color human_;
  std::optional<int> elo_;
  const Analyst& analyst_;
  const Book* book_;
  Terminal terminal_;
  std::mt19937_64 random_{std::random_device{}()};
  Game game_;
  std::vector<Move> moves_;
  Bitboard last_move_ = 0;  ///< its squares
  std::optional<Outcome> ending_;
};

}  // namespace quadrille::study
