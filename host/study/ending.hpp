#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "emulator/generator.hpp"
#include "search/game.hpp"

namespace quadrille::study {

struct Ending {
  std::string result;  ///< as in PGN
  std::string reason;
};

inline std::string win_for(Color winner) { return winner == White ? "1-0" : "0-1"; }

/// Empty while the game goes on. A draw that could be claimed counts as claimed.
inline std::optional<Ending> ending_of(const Game& game) {
  const Position& position = game.position();
  const auto draw = [](const char* reason) { return Ending{"1/2-1/2", reason}; };
  if (emulator::legal_moves(position).empty()) {
    return position.checkers() == 0 ? draw("stalemate")
                                    : Ending{win_for(!position.mover()), "checkmate"};
  }
  if (is_dead(position)) {
    return draw("insufficient material");
  }
  if (std::ranges::count(game.keys(), position.key()) >= 3) {
    return draw("threefold repetition");
  }
  if (position.halfmove_clock() >= kFiftyMovePlies) {
    return draw("fifty-move rule");
  }
  return std::nullopt;
}

}  // namespace quadrille::study
