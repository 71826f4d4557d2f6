#pragma once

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

/// A game between the engine and someone who types a move or a command on each line.
class TerminalGame {
 public:
  /// `book` may be null. It, `analyst` and `out` must outlive the game.
  TerminalGame(const Position& start, Color human, const Analyst& analyst, const Book* book,
               std::ostream& out);

  /// Returns when the game ends, the player leaves, or the analyst is interrupted.
  void run(std::istream& in);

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
  bool human_turn(std::istream& in);
  void obey(std::string_view command);
  void engine_turn();
  Choice choose();
  void play(Move move);
  void undo();
  void show_board();
  void show_moves();

  Position start_;
  Color human_;
  const Analyst& analyst_;
  const Book* book_;
  std::ostream& out_;
  std::mt19937_64 random_{std::random_device{}()};
  Game game_;
  std::vector<Move> moves_;
  std::optional<Outcome> ending_;
};

}  // namespace quadrille::study
