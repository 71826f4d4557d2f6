// What a game of self-play teaches about its positions.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <vector>

#include "learn/prediction.hpp"
#include "learn/self_play.hpp"

namespace quadrille::learn {

/// The score that predicts a value of 1. It keeps the weights on the scale of the search's margins.
inline constexpr double kScorePerValue = 160;

/// Calls `use(position, target)` for each searched position, from the last, unless its mover is in
/// check, captures, promotes or sees a mate. The target is TD(λ)'s: the λ-weighted mean of the
/// mover's predictions from there on, and of the result.
template <typename Use>
void for_each_quiet_position(const PlayedGame& game, double lambda, Use use) {
  std::vector<Position> positions = {start_position(game.home_rank)};
  for (const PlayedGame::Turn& turn : game.turns) {
    positions.push_back(positions.back().after(turn.move));
  }
  std::array<double, 2> targets = {game.white_half_points / 2.0, 1 - game.white_half_points / 2.0};
  for (auto ply = std::ssize(game.turns) - 1; ply >= 0 && game.turns[ply].score; --ply) {
    const Position& position = positions[ply];
    const auto [move, score] = game.turns[ply];
    double& target = targets[position.mover()];
    target = std::lerp(prediction(*score / kScorePerValue), target, lambda);
    const bool captures =
        std::popcount(positions[ply + 1].occupied()) < std::popcount(position.occupied());
    if (!captures && move.promotion() == NoKind && position.checkers() == 0 && !is_mate(*score)) {
      use(position, target);
    }
  }
}

}  // namespace quadrille::learn
