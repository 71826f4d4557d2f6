// Fits a strategist to a player's choices among the tactician's moves.
#pragma once

#include <cstdint>
#include <span>

#include "learn/tactician.hpp"
#include "style/style.hpp"

namespace quadrille::learn {

/// With the half-width of its 95% interval.
struct Estimate {
  double value = 0;
  double error = 0;
};

struct FittedStyle {
  static constexpr int kFewestGames = 10;
  static constexpr int kFewestLessons = 100;

  style::Style style;
  style::Traits errors{};  ///< of the weights, at 95%
  int moves = 0;
  double proposed = 0;  ///< the share of the player's moves that were within the margin
  /// Shares of the moves. Each game is scored by a fit that left it out.
  Estimate agreement, agreement_without, gain;
};

/// `blank` gives the player and the margin. Throws InputError if there is too little to learn from.
FittedStyle fit_style(std::span<const GameDecisions> games, const style::Style& blank,
                      std::uint32_t seed);

/// The hypotheses in words, the surest first, and the agreement.
std::string describe(const FittedStyle& fitted, std::size_t games);

}  // namespace quadrille::learn
