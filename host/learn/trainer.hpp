// Quantisation-aware training: the forward pass uses the rounded weights that the engine will, and
// the gradient goes straight through to the floats behind them.
#pragma once

#include <span>
#include <vector>

#include "eval/network.hpp"
#include "learn/training_set.hpp"

namespace quadrille::learn {

/// All that training carries from one step to the next.
struct TrainerState {
  std::vector<float> parameters;
  std::vector<float> means, squares;  ///< Adam's moments of the gradient
  std::uint64_t steps = 0;

  static std::size_t size();
  static TrainerState random(Random& random);
  static TrainerState of(const Network& network);
};

Network quantised(const TrainerState& state);

/// The mean squared error of the predicted share of the point.
double loss_of(const TrainerState& state, std::span<const TrainingPosition> positions);

struct StepSettings {
  float rate;
  float smoothing = 1;  ///< how hard a square's weights are drawn to its neighbours'
  int threads = 1;
};

/// One step of AdamW on the positions that `batch` indexes. Returns the sum of their squared
/// errors.
double train_step(TrainerState& state, std::span<const TrainingPosition> positions,
                  std::span<const std::uint32_t> batch, StepSettings settings);

}  // namespace quadrille::learn
