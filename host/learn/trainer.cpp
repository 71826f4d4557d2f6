#include "learn/trainer.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "learn/targets.hpp"
#include "threads/threads.hpp"

namespace quadrille::learn {
namespace {

constexpr int kWidth = Network::kWidth;
constexpr int kPieces = Network::kInputs / 64;

// Floats are in units where an activation is clipped at 1, and the output is a prediction's value.
constexpr float kHiddenStep = 1.0F / Network::kClip;
constexpr float kBiasStep = 1 / kScorePerValue;
constexpr float kOutputStep = kBiasStep * Network::kClip * Network::kClip / (1 << Network::kShift);

using Column = Eigen::Array<float, kWidth, 1>;
using Columns = Eigen::Array<float, kWidth, Eigen::Dynamic>;

/// A flat vector, seen as columns of kWidth. Each weight is the sum of its own float and one that
/// it shares, with the piece's other squares or with the other buckets. Shared ones learn from far
/// more positions, and fill in for what the games seldom show.
template <typename Vector>
auto columns_of(Vector& floats) {
  using Array = std::conditional_t<std::is_const_v<Vector>, const Columns, Columns>;
  return Eigen::Map<Array>(floats.data(), kWidth, std::ssize(floats) / kWidth);
}
constexpr int kHiddenBias = Network::kInputs;
constexpr int kOutputs = kHiddenBias + 1;                        ///< two for each bucket
constexpr int kOutputBiases = kOutputs + 2 * Network::kBuckets;  ///< a row for each bucket
constexpr int kOwnColumns = kOutputBiases + 1;
constexpr int kSharedByPiece = kOwnColumns;
constexpr int kSharedOutputs = kSharedByPiece + kPieces;
constexpr int kColumns = kSharedOutputs + 2;

/// The column of floats that `column` shares, if any.
std::optional<int> shared_with(int column) {
  if (column < kHiddenBias) {
    return kSharedByPiece + column / 64;
  }
  return column >= kOutputs && column < kOutputBiases
             ? std::optional(kSharedOutputs + (column - kOutputs) % 2)
             : std::nullopt;
}

/// The integers that a column can hold, and what one of them is worth.
struct Grid {
  float step, least, most;

  static Grid of(int column) {
    if (column < kHiddenBias) {
      return {kHiddenStep, Network::kLeastWeight, Network::kMostWeight};
    }
    if (column >= kOutputBiases) {
      return {kBiasStep, -Network::kMostOutputBias, Network::kMostOutputBias};
    }
    return {column == kHiddenBias ? kHiddenStep : kOutputStep, INT8_MIN, INT8_MAX};
  }
};

/// Calls `use(column, row, integer)` for each of a network's integers.
template <typename SomeNetwork, typename Use>
void for_each_integer(SomeNetwork& network, Use use) {
  for (int unit = 0; unit < kWidth; ++unit) {
    for (int input = 0; input < Network::kInputs; ++input) {
      use(input, unit, network.weights[input][unit]);
    }
    use(kHiddenBias, unit, network.biases[unit]);
    for (int output = 0; output < 2 * Network::kBuckets; ++output) {
      use(kOutputs + output, unit, network.outputs[output / 2].weights[output % 2][unit]);
    }
  }
  for (int bucket = 0; bucket < Network::kBuckets; ++bucket) {
    use(kOutputBiases, bucket, network.outputs[bucket].bias);
  }
}

/// The weights that the engine would have, as floats.
Columns rounded(const TrainerState& state) {
  const auto floats = columns_of(state.parameters);
  Columns weights = floats.leftCols(kOwnColumns);
  for (int column = 0; column < kOwnColumns; ++column) {
    const Grid grid = Grid::of(column);
    if (const auto shared = shared_with(column)) {
      weights.col(column) += floats.col(*shared);
    }
    weights.col(column) =
        (weights.col(column) / grid.step).rint().max(grid.least).min(grid.most) * grid.step;
  }
  return weights;
}

/// The forward pass for one position, and what the backward pass needs of it.
class Pass {
 public:
  Pass(const Columns& weights, const TrainingPosition& position,
       bool mirrored = false)  // NOLINT(*-member-init)
      : weights_(weights), position_(position), bucket_(position.bucket) {
    position.for_each_input([&](int input) { inputs_[men_++] = mirrored ? input ^ 7 : input; });
    float value =
        static_cast<float>(position.table_score) * kBiasStep + weights(bucket_, kOutputBiases);
    for (const Color side : {White, Black}) {
      Column sums = weights.col(kHiddenBias);
      for (int man = 0; man < men_; ++man) {
        sums += weights.col(Network::seen_by(side, inputs_[man]));
      }
      active_[side] = sums.max(0).min(1);
      value += (active_[side].square() * weights.col(output(side))).sum();
    }
    prediction_ = 1 / (1 + std::exp(-value));
  }

  [[nodiscard]] float error() const { return prediction_ - position_.target; }

  /// Adds the gradient of half the squared error.
  void add_gradient(Columns& gradient) const {
    const float slope = error() * prediction_ * (1 - prediction_);
    gradient(bucket_, kOutputBiases) += slope;
    for (const Color side : {White, Black}) {
      const Column& active = active_[side];
      gradient.col(output(side)) += slope * active.square();
      // A unit that is clipped at 1 has no slope.
      const Column hidden = 2 * slope * weights_.col(output(side)) * (active - active.floor());
      gradient.col(kHiddenBias) += hidden;
      for (int man = 0; man < men_; ++man) {
        gradient.col(Network::seen_by(side, inputs_[man])) += hidden;
      }
    }
  }

 private:
  [[nodiscard]] int output(Color side) const { return kOutputs + 2 * bucket_ + side; }

  const Columns& weights_;
  const TrainingPosition& position_;
  int bucket_;
  std::array<int, 2 * wire::kMaxMen> inputs_;
  int men_ = 0;
  std::array<Column, 2> active_;
  float prediction_;
};

/// Draws each square's weights towards those of its neighbours, which learn from other games.
void smooth(Eigen::Map<Columns> floats, float share) {
  const auto pull = [&](int input, int neighbour) {
    const Column step = share * (floats.col(input) - floats.col(neighbour));
    floats.col(input) -= step;
    floats.col(neighbour) += step;
  };
  for (int input = 0; input < Network::kInputs; ++input) {
    if (file_of(input % 64) < 7) {
      pull(input, input + 1);
    }
    if (rank_of(input % 64) < 7) {
      pull(input, input + 8);
    }
  }
}

/// AdamW, by Loshchilov and Hutter. Shared floats do not decay, so the others decay towards them.
void descend(TrainerState& state, const Columns& gradient, float rate) {
  constexpr float kMeanDecay = 0.9F;
  constexpr float kSquareDecay = 0.999F;
  constexpr float kInputDecay = 0.1F;
  constexpr float kOutputDecay = 1;
  auto floats = columns_of(state.parameters);
  auto means = columns_of(state.means);
  auto squares = columns_of(state.squares);
  const auto steps = static_cast<float>(++state.steps);
  // The small terms keep the moments of unused inputs from becoming denormal, which is slow.
  means = kMeanDecay * means + (1 - kMeanDecay) * gradient + 1e-20F;
  squares = kSquareDecay * squares + (1 - kSquareDecay) * gradient.square() + 1e-20F;
  floats.leftCols(Network::kInputs) *= 1 - rate * kInputDecay;
  floats.middleCols(kOutputs, 2 * Network::kBuckets) *= 1 - rate * kOutputDecay;
  floats -= rate * std::sqrt(1 - std::pow(kSquareDecay, steps)) /
            (1 - std::pow(kMeanDecay, steps)) * means / (squares.sqrt() + 1e-6F);
  for (int column = 0; column < kOwnColumns; ++column) {
    const Grid grid = Grid::of(column);
    const auto shared = shared_with(column);
    const Column base = shared ? Column(floats.col(*shared)) : Column::Zero();
    floats.col(column) =
        floats.col(column).max(grid.least * grid.step - base).min(grid.most * grid.step - base);
  }
}

TrainerState zeros() {
  const std::vector<float> none(TrainerState::size());
  return {none, none, none};
}

}  // namespace

std::size_t TrainerState::size() { return std::size_t{kWidth} * kColumns; }

TrainerState TrainerState::random(Random& random) {
  TrainerState state = zeros();
  auto floats = columns_of(state.parameters);
  const auto noise = [&] { return static_cast<float>(random() % 2001) / 1000 - 1; };
  floats.leftCols(Network::kInputs) = 0.05F * Columns::NullaryExpr(kWidth, Network::kInputs, noise);
  floats.col(kHiddenBias) = 0.25F;
  floats.rightCols(2) = 0.1F * Columns::NullaryExpr(kWidth, 2, noise);
  return state;
}

TrainerState TrainerState::of(const Network& network) {
  TrainerState state = zeros();
  auto floats = columns_of(state.parameters);
  for_each_integer(network, [&](int column, int row, int integer) {
    floats(row, column) = static_cast<float>(integer) * Grid::of(column).step;
  });
  return state;
}

Network quantised(const TrainerState& state) {
  const Columns weights = rounded(state);
  Network network;
  for_each_integer(network, [&]<typename Integer>(int column, int row, Integer& integer) {
    integer = static_cast<Integer>(std::lround(weights(row, column) / Grid::of(column).step));
  });
  return network;
}

double loss_of(const TrainerState& state, std::span<const TrainingPosition> positions) {
  const Columns weights = rounded(state);
  double sum = 0;
  for (const TrainingPosition& position : positions) {
    sum += std::pow(Pass(weights, position).error(), 2);
  }
  return sum / static_cast<double>(positions.size());
}

double train_step(TrainerState& state, std::span<const TrainingPosition> positions,
                  std::span<const std::uint32_t> batch, StepSettings settings) {
  const int threads = settings.threads;
  constexpr std::size_t kLookAhead = 8;
  const Columns weights = rounded(state);
  std::vector<Columns> gradients(threads);
  std::vector<double> errors(threads);
  on_threads(threads, [&](int thread) {
    Columns& gradient = gradients[thread] = Columns::Zero(kWidth, kColumns);
    const std::size_t end = batch.size() * (thread + 1) / threads;
    double error = 0;
    for (std::size_t index = batch.size() * thread / threads; index < end; ++index) {
      __builtin_prefetch(&positions[batch[std::min(index + kLookAhead, end - 1)]]);
      const Pass pass(weights, positions[batch[index]], index % 2 == 1);
      pass.add_gradient(gradient);
      error += pass.error() * pass.error();
    }
    errors[thread] = error;
  });
  Columns& gradient = gradients.front();
  std::for_each(gradients.begin() + 1, gradients.end(),
                [&](const Columns& part) { gradient += part; });
  for (int column = 0; column < kOwnColumns; ++column) {
    if (const auto shared = shared_with(column)) {
      gradient.col(*shared) += gradient.col(column);
    }
  }
  smooth(columns_of(state.parameters), settings.rate * settings.smoothing);
  descend(state, gradient, settings.rate);
  return std::accumulate(errors.begin(), errors.end(), 0.0);
}

}  // namespace quadrille::learn
