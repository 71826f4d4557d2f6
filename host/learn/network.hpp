// A run of `learn network`: epochs of training, with a checkpoint after each.
#pragma once

#include <string>
#include <vector>

#include "eval/weight_set.hpp"
#include "files/output_file.hpp"
#include "learn/checkpoint.hpp"

namespace quadrille::learn {

struct NetworkRun {
  std::vector<std::string> sources;  ///< files of games
  WeightSet start{};                 ///< its tables stay; with no network, a random one starts
  int epochs = 40;
  double lambda = 0.75;
  std::uint32_t seed = 1;
  int threads = 1;
  std::size_t megabytes = 1024;  ///< for positions
};

struct TrainedNetwork {
  WeightSet weights;
  std::uint64_t positions;  ///< trained on
  std::uint64_t held_out;
  double tables_loss;  ///< held out, with no network
  std::vector<EpochLoss> losses;
};

/// Told the share that is done, and the epochs that are.
using TrainingProgress = std::function<void(double, std::span<const EpochLoss>)>;

/// Carries on from `checkpoint` if that exists, with the games that the run began with. Throws
/// InputError if it is of another run.
TrainedNetwork learn_network(const NetworkRun& run, const Output& checkpoint,
                             const TrainingProgress& progress, const Warn& warn);

}  // namespace quadrille::learn
