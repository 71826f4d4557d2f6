#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "chess/game.hpp"
#include "chess/move_generator.hpp"

namespace quadrille {

/// As PGN writes them, by White's half points.
inline constexpr std::array<std::string_view, 3> kResults = {"0-1", "1/2-1/2", "1-0"};

struct Outcome {
  int white_half_points;
  std::string_view reason;

  static Outcome loss_for(Color loser, std::string_view reason) {
    return {loser == White ? 0 : 2, reason};
  }
};

/// Empty while the game goes on. A draw that could be claimed counts as claimed.
inline std::optional<Outcome> outcome_of(const Game& game) {
  const Position& position = game.position();
  if (legal_moves(position).empty()) {
    return position.checkers() == 0 ? Outcome{1, "stalemate"}
                                    : Outcome::loss_for(position.mover(), "checkmate");
  }
  if (is_dead(position)) {
    return Outcome{1, "insufficient material"};
  }
  if (std::ranges::count(game.keys(), position.key()) >= 3) {
    return Outcome{1, "threefold repetition"};
  }
  if (position.halfmove_clock() >= kFiftyMovePlies) {
    return Outcome{1, "fifty-move rule"};
  }
  return std::nullopt;
}

}  // namespace quadrille
