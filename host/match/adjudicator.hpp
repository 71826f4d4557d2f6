#pragma once

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "search/score.hpp"

namespace quadrille {

/// Calls a game once both players have long agreed on how it will end.
class Adjudicator {
 public:
  /// Takes each mover's score, from White's side. Returns White's half points once they are known.
  std::optional<int> hear(std::optional<Score> score) {
    ++plies_;
    white_ahead_ = score && *score >= kWinning ? white_ahead_ + 1 : 0;
    black_ahead_ = score && *score <= -kWinning ? black_ahead_ + 1 : 0;
    level_ = score && std::abs(*score) <= kLevel ? level_ + 1 : 0;
    if (std::max(white_ahead_, black_ahead_) >= kWinningPlies) {
      return white_ahead_ > 0 ? 2 : 0;
    }
    return plies_ >= kEarliestDraw && level_ >= kLevelPlies ? std::optional(1) : std::nullopt;
  }

 private:
  static constexpr Score kWinning = 800;
  static constexpr int kWinningPlies = 8;
  static constexpr Score kLevel = 10;
  static constexpr int kLevelPlies = 16;
  static constexpr int kEarliestDraw = 80;

  int plies_ = 0;
  int white_ahead_ = 0;
  int black_ahead_ = 0;
  int level_ = 0;
};

}  // namespace quadrille
