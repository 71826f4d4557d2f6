#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/engine.hpp"
#include "match/random.hpp"

namespace quadrille::learn {

/// A game from the start position.
struct PlayedGame {
  struct Turn {
    Move move;
    std::optional<Score> score;  ///< for the mover; empty for a random move
  };

  std::vector<Turn> turns;
  int white_half_points = 1;

  /// One line: the half points, then each move, with its score after a colon.
  [[nodiscard]] std::string to_text() const;
  /// Throws InputError.
  static PlayedGame parse(std::string_view text);
};

/// The engine plays both sides from a random opening, searching `nodes` for each move.
PlayedGame play_game(Engine& engine, Card& card, std::uint64_t nodes, Random random);

}  // namespace quadrille::learn
