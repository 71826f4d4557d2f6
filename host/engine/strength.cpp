#include "engine/strength.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

namespace quadrille {
namespace {

struct Level {
  int elo;
  double depth;  ///< a fraction is the chance of one more ply
  double noise;  ///< the largest bonus
};

/// A limit of depth, unlike one of nodes, means the same with any threads or cards.
constexpr auto kLevels = std::to_array<Level>(
    {{kLeastElo, 1, 400}, {1350, 2, 237}, {1750, 4, 165}, {2100, 8, 28}, {kMostElo, 13, 0}});

}  // namespace

void limit_strength(Limits& limits, int elo, std::uint64_t seed) {
  if (limits.mate) {
    return;
  }
  const auto* const above =
      std::ranges::lower_bound(kLevels.begin() + 1, kLevels.end() - 1, elo, {}, &Level::elo);
  const Level& below = above[-1];
  const double share = static_cast<double>(elo - below.elo) / (above->elo - below.elo);

  std::mt19937_64 random(seed);
  const double depth = std::lerp(below.depth, above->depth, share);
  limits.depth =
      std::min(limits.depth, static_cast<int>(depth + std::uniform_real_distribution()(random)));
  // Every thread must give a move the same bonus.
  const auto noise = static_cast<std::uint64_t>(std::lerp(below.noise, above->noise, share));
  limits.root_bonus = [noise, salt = random(), other = std::move(limits.root_bonus)](
                          const Position& position, FlaggedMove move) {
    const auto bonus = std::mt19937_64(salt + move.move().bits())() % (noise + 1);
    return static_cast<Score>(bonus) + (other ? other(position, move) : 0);
  };
}

}  // namespace quadrille
