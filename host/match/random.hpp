// Seeded choices that every standard library makes alike, which std::shuffle's are not.
#pragma once

#include <cstdint>
#include <random>
#include <utility>
#include <vector>

#include "chess/move_generator.hpp"

namespace quadrille {

using Random = std::mt19937_64;

/// One of many independent streams from a seed.
inline Random random_stream(std::uint32_t seed, std::uint32_t stream) {
  return Random(std::uint64_t{seed} << 32U | stream);
}

template <typename T>
void shuffle(std::vector<T>& items, Random& random) {
  for (std::size_t left = items.size(); left > 1; --left) {
    std::swap(items[left - 1], items[random() % left]);
  }
}

/// Random moves from `start`, after which the game is not over.
inline std::vector<Move> random_opening(int plies, Random& random,
                                        const Position& start = Position()) {
  std::vector<Move> line;
  for (Position position = start;;) {
    const std::vector<FlaggedMove> moves = legal_moves(position);
    if (moves.empty()) {
      line.clear();
      position = start;
    } else if (std::ssize(line) == plies) {
      return line;
    } else {
      line.push_back(moves[random() % moves.size()].move());
      position.play(line.back());
    }
  }
}

}  // namespace quadrille
