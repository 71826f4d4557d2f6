// Fits the piece-square tables to what became of positions in self-play.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "eval/weights_file.hpp"
#include "learn/targets.hpp"

namespace quadrille::learn {

/// A quiet position, from the mover's side.
struct Sample {
  std::array<std::uint16_t, 32> cells{};  ///< 64 * kind + square: the mover's men, then the others
  std::uint8_t own_men = 0;
  std::uint8_t men = 0;
  std::uint8_t phase = 0;
  float target = 0;  ///< the λ-weighted mean of the later predictions and the result
};

void add_samples(const PlayedGame& game, std::vector<Sample>& samples);

/// Least squares on the predictions, starting from `start`. A penalty keeps a square near its
/// neighbours and its mirror image, which decides those that the games seldom visit.
Weights fit_tables(const Weights& start, std::vector<Sample> samples, Random random);

}  // namespace quadrille::learn
