#include "learn/table_fit.hpp"

#include <algorithm>
#include <cmath>

#include "learn/prediction.hpp"

namespace quadrille::learn {
namespace {

constexpr int kCells = 6 * 64;
/// Each cell's opening weight, each one's ending weight, and the tempo.
using Parameters = std::array<double, 2 * kCells + 1>;
constexpr int kTempo = 2 * kCells;

bool can_stand(int cell) { return cell >= 64 || !contains(kBackRanks, cell); }

Parameters parameters_of(const Weights& weights) {
  Parameters parameters{};
  for (int cell = 0; cell < kCells; ++cell) {
    const Weight weight = weights.squares[cell / 64][cell % 64];
    parameters[cell] = weight.opening;
    parameters[kCells + cell] = weight.ending;
  }
  parameters[kTempo] = weights.tempo;
  return parameters;
}

Weights weights_of(const Parameters& parameters) {
  Weights weights;
  for (int cell = 0; cell < kCells; ++cell) {
    if (can_stand(cell)) {
      weights.squares[cell / 64][cell % 64] = {nearest_weight(parameters[cell]),
                                               nearest_weight(parameters[kCells + cell])};
    }
  }
  weights.tempo = nearest_weight(parameters[kTempo]);
  return weights;
}

Sample sample_of(const Position& position, double target) {
  Sample sample = {.target = static_cast<float>(target)};
  int phase = 0;
  for (const Color color : {position.mover(), !position.mover()}) {
    sample.own_men = sample.men;
    for (const Square square : Squares(position.pieces(color))) {
      const Kind kind = position.kind_at(square);
      sample.cells[sample.men++] = 64 * (kind - Pawn) + relative(color, square);
      phase += TableEvaluator::kPhase[kind];
    }
  }
  sample.phase = std::min(phase, TableEvaluator::kOpeningPhase);
  return sample;
}

/// Adds the gradient of half the squared error.
void add_error_gradient(const Sample& sample, const Parameters& parameters, Parameters& gradient) {
  const double opening = static_cast<double>(sample.phase) / TableEvaluator::kOpeningPhase;
  const auto side_of = [&](int man) { return man < sample.own_men ? 1.0 : -1.0; };
  double score = parameters[kTempo];
  for (int man = 0; man < sample.men; ++man) {
    const int cell = sample.cells[man];
    score +=
        side_of(man) * (opening * parameters[cell] + (1 - opening) * parameters[kCells + cell]);
  }
  const double chance = prediction(score / kScorePerValue);
  const double slope = (chance - sample.target) * chance * (1 - chance) / kScorePerValue;
  gradient[kTempo] += slope;
  for (int man = 0; man < sample.men; ++man) {
    gradient[sample.cells[man]] += side_of(man) * slope * opening;
    gradient[kCells + sample.cells[man]] += side_of(man) * slope * (1 - opening);
  }
}

/// `share` is how much of all the samples the error gradient covers.
void add_penalty_gradient(const Parameters& parameters, double share, Parameters& gradient) {
  constexpr double kToNeighbour = 4e-4;
  constexpr double kToMirror = 5e-4;
  const auto pull = [&](int cell, int other, double strength) {
    for (const int stage : {0, kCells}) {
      const double slope =
          share * strength * (parameters[stage + cell] - parameters[stage + other]);
      gradient[stage + cell] += slope;
      gradient[stage + other] -= slope;
    }
  };
  for (int cell = 0; cell < kCells; ++cell) {
    const Square square = cell % 64;
    if (file_of(square) < 7) {
      pull(cell, cell + 1, kToNeighbour);
    }
    if (rank_of(square) < 7 && can_stand(cell) && can_stand(cell + 8)) {
      pull(cell, cell + 8, kToNeighbour);
    }
    if (file_of(square) < 4) {
      pull(cell, cell ^ 7, kToMirror);
    }
  }
}

/// Kingma and Ba's optimiser.
class Adam {
 public:
  void step(Parameters& parameters, const Parameters& gradient, double rate) {
    mean_bias_ *= kMeanDecay;
    square_bias_ *= kSquareDecay;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
      mean_[index] = std::lerp(gradient[index], mean_[index], kMeanDecay);
      square_[index] = std::lerp(gradient[index] * gradient[index], square_[index], kSquareDecay);
      parameters[index] -= rate * mean_[index] / (1 - mean_bias_) /
                           (std::sqrt(square_[index] / (1 - square_bias_)) + 1e-12);
    }
  }

 private:
  static constexpr double kMeanDecay = 0.9;
  static constexpr double kSquareDecay = 0.999;

  Parameters mean_{};
  Parameters square_{};
  double mean_bias_ = 1;
  double square_bias_ = 1;
};

}  // namespace

void add_samples(const PlayedGame& game, std::vector<Sample>& samples) {
  for_each_quiet_position(game, kLambda, [&](const Position& position, double target) {
    samples.push_back(sample_of(position, target));
  });
}

Weights fit_tables(const Weights& start, std::vector<Sample> samples, Random random) {
  constexpr int kEpochs = 20;
  constexpr std::size_t kBatch = 4096;
  constexpr double kFirstRate = 2;
  shuffle(samples, random);
  Parameters parameters = parameters_of(start);
  Adam adam;
  const auto count = static_cast<double>(samples.size());
  for (int epoch = 0; epoch < kEpochs; ++epoch) {
    for (std::size_t first = 0; first < samples.size(); first += kBatch) {
      const auto batch =
          std::span(samples).subspan(first, std::min(kBatch, samples.size() - first));
      Parameters gradient{};
      for (const Sample& sample : batch) {
        add_error_gradient(sample, parameters, gradient);
      }
      add_penalty_gradient(parameters, static_cast<double>(batch.size()) / count, gradient);
      const double done = (epoch + static_cast<double>(first) / count) / kEpochs;
      adam.step(parameters, gradient, kFirstRate * (1 - done));
    }
  }
  return weights_of(parameters);
}

}  // namespace quadrille::learn
