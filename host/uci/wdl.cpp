#include "uci/wdl.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "quadrille/draws.hpp"

namespace quadrille::uci {
namespace {

/// Centipawns, with bare kings and with all the men: the score that wins half the time, and how
/// much more multiplies the odds of a win by e.
constexpr std::array kEvenChance = {198.0, 44.0};
constexpr std::array kSpread = {78.0, 88.0};

/// From 0 to 1.
double material_left(const Position& position) {
  constexpr std::array kWorth = {1, 3, 3, 5, 9};
  int total = 0;
  for (const Kind kind : {Pawn, Knight, Bishop, Rook, Queen}) {
    total += kWorth[kind - Pawn] * std::popcount(position.pieces(kind));
  }
  return std::min(total / 78.0, 1.0);
}

}  // namespace

Wdl wdl_of(const Position& position, Score score) {
  const double material = material_left(position);
  const double even = std::lerp(kEvenChance[0], kEvenChance[1], material);
  const double spread = std::lerp(kSpread[0], kSpread[1], material);
  const auto wins_of = [&](Color side, Score lead) {
    const bool can_mate = several(position.pieces(side)) && !is_dead(position);
    return can_mate ? static_cast<int>(std::lround(1000 / (1 + std::exp((even - lead) / spread))))
                    : 0;
  };
  const int wins = wins_of(position.mover(), score);
  const int losses = wins_of(!position.mover(), -score);
  return {wins, 1000 - wins - losses, losses};
}

}  // namespace quadrille::uci
