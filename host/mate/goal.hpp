#pragma once

#include <optional>

#include "quadrille/draws.hpp"

namespace quadrille::mate {

/// What is to be proved or disproved: the attacker, who moves last, mates within `plies`.
struct Goal {
  Position position;
  int plies = 0;

  [[nodiscard]] bool attacks() const { return plies % 2 == 1; }
  [[nodiscard]] Goal after(Move move) const { return {position.after(move), plies - 1}; }
  /// Whether no move can be of use, so that only a mate on the board would count.
  [[nodiscard]] bool is_final() const {
    return plies == 0 || position.halfmove_clock() >= kFiftyMovePlies || is_dead(position);
  }
};

/// Empty while the goal is neither proved nor disproved.
using Verdict = std::optional<bool>;

enum class Attacks { Any, ChecksOnly };

}  // namespace quadrille::mate
