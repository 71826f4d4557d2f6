// How far the host's search can go.
#pragma once

#include <algorithm>

#include "quadrille/score.hpp"

namespace quadrille {

inline constexpr int kMaxPly = 128;
inline constexpr int kMaxDepth = 100;

/// A score as a node `plies` further from the root sees it.
constexpr Score nearer_mate(Score score, int plies) {
  if (!is_mate(score)) {
    return score;
  }
  return score > 0 ? std::max(score + plies, kMateBound) : std::min(score - plies, -kMateBound);
}

}  // namespace quadrille
