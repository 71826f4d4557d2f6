#include "learn/network.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <numeric>

#include "learn/targets.hpp"
#include "quadrille/error.hpp"

namespace quadrille::learn {
namespace {

std::string settings_of(const NetworkRun& run) {
  return fmt::format("network --epochs {} --lambda {} --seed {} from weights {:08x} and {} sources",
                     run.epochs, run.lambda, run.seed, run.start.id(), run.sources.size());
}

Checkpoint starting_point(const NetworkRun& run, const std::filesystem::path& path) {
  const std::string settings = settings_of(run);
  if (!exists(path)) {
    Random random = random_stream(run.seed, UINT32_MAX);
    return {.settings = settings,
            .games = std::vector<std::uint64_t>(run.sources.size(), UINT64_MAX),
            .losses = {},
            .state = run.start.network ? TrainerState::of(*run.start.network)
                                       : TrainerState::random(random)};
  }
  Checkpoint saved = Checkpoint::load(path.string());
  if (saved.settings != settings || saved.games.size() != run.sources.size()) {
    throw InputError(
        fmt::format("{} is a run of '{}', not '{}'; repeat its settings or choose another folder",
                    path.string(), saved.settings, settings));
  }
  return saved;
}

/// A short warm-up, then half a cosine down to nothing.
float learning_rate(double done) {
  constexpr double kHighest = 0.004;
  constexpr double kWarmUp = 0.02;
  return static_cast<float>(kHighest * std::min(done / kWarmUp, 1.0) *
                            (1 + std::cos(std::numbers::pi * done)) / 2);
}

/// Returns the mean loss on the way.
double train_epoch(const NetworkRun& run, TrainingSet& set, Checkpoint& saved,
                   const TrainingProgress& progress) {
  constexpr std::size_t kBatch = 8192;
  const auto epoch = static_cast<std::uint32_t>(saved.losses.size());
  Random random = random_stream(run.seed, epoch);
  // The fewer the positions, the more a square must lean on its neighbours.
  const float smoothing = std::min(1.2e6F / static_cast<float>(set.size()), 10.0F);
  double error = 0;
  std::uint64_t seen = 0;
  for (unsigned part = 0; part < set.parts(); ++part) {
    const std::span<const TrainingPosition> positions = set.part(part);
    std::vector<std::uint32_t> order(positions.size());
    std::iota(order.begin(), order.end(), 0);
    shuffle(order, random);
    for (std::size_t first = 0; first < order.size(); first += kBatch) {
      const auto batch = std::span(order).subspan(first, std::min(kBatch, order.size() - first));
      const double middle = static_cast<double>(seen) + static_cast<double>(batch.size()) / 2;
      const double done = (epoch + middle / static_cast<double>(set.size())) / run.epochs;
      error +=
          train_step(saved.state, positions, batch, {learning_rate(done), smoothing, run.threads});
      seen += batch.size();
      progress(done, saved.losses);
    }
  }
  return error / static_cast<double>(seen);
}

double loss_of_tables(std::span<const TrainingPosition> positions) {
  double sum = 0;
  for (const TrainingPosition& position : positions) {
    sum += std::pow(prediction(position.table_score / kScorePerValue) - position.target, 2);
  }
  return sum / static_cast<double>(positions.size());
}

}  // namespace

TrainedNetwork learn_network(const NetworkRun& run, const Output& checkpoint,
                             const TrainingProgress& progress, const Warn& warn) {
  Checkpoint saved = starting_point(run, checkpoint.path());
  std::vector<GameSource> sources;
  sources.reserve(run.sources.size());
  for (std::size_t index = 0; index < run.sources.size(); ++index) {
    sources.push_back({run.sources[index], saved.games[index]});
  }
  TrainingSet set(sources, run.start.tables, run.lambda, run.megabytes << 20U, warn);
  if (!saved.losses.empty() && saved.games_checksum != set.checksum()) {
    throw InputError(fmt::format("{} is a run on other games; name those, or choose another folder",
                                 checkpoint.path().string()));
  }
  saved.games_checksum = set.checksum();
  std::ranges::transform(set.sources(), saved.games.begin(), &GameSource::games);

  while (std::ssize(saved.losses) < run.epochs) {
    const double training = train_epoch(run, set, saved, progress);
    saved.losses.push_back({training, loss_of(saved.state, set.held_out())});
    checkpoint.replace_with(saved.to_bytes());
  }
  return {.weights = {run.start.tables, std::make_shared<Network>(quantised(saved.state))},
          .positions = set.size(),
          .held_out = set.held_out().size(),
          .tables_loss = loss_of_tables(set.held_out()),
          .losses = saved.losses};
}

}  // namespace quadrille::learn
