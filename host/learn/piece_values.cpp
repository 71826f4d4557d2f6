#include "learn/piece_values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "chess/outcome.hpp"
#include "engine/engine.hpp"
#include "files/journal.hpp"
#include "learn/prediction.hpp"
#include "match/random.hpp"
#include "quadrille/error.hpp"

namespace quadrille::learn {
namespace {

constexpr double kFirstRate = 0.1;
/// The search's integer score for a value of 1.
constexpr double kScorePerPieceValue = 256;

Forecast forecast(const Position& root, const SearchResult& result, const PieceValues& values) {
  if (is_mate(result.score)) {
    return {result.score > 0 ? 1.0 : 0.0};
  }
  Position leaf = root;
  for (const Move move : result.line) {
    leaf.play(move);
  }
  Forecast forecast{};
  double value = 0;
  for (int index = 0; index < std::ssize(values); ++index) {
    forecast.surplus[index] = std::popcount(leaf.pieces(root.mover(), kKinds[index])) -
                              std::popcount(leaf.pieces(!root.mover(), kKinds[index]));
    value += forecast.surplus[index] * values[index];
  }
  // A score of 0 that rounding cannot explain is a draw by rule, which no value can change.
  if (result.score == kDraw && std::abs(kScorePerPieceValue * value) > wire::kMaxMen) {
    return {0.5};
  }
  forecast.chance = prediction(value);
  return forecast;
}

/// Plays one game, choosing at random among moves that score alike.
PieceValues after_game(PieceValues values, const PieceRun& run, int number, Engine& engine,
                       Card& card) {
  engine.set_weights({material_weights(values)});
  Random random = random_stream(run.seed, number);
  std::array<std::vector<Forecast>, 2> turns;
  Game game;
  std::optional<Outcome> ending;
  while (!(ending = outcome_of(game))) {
    Limits limits = {.depth = run.depth};
    for (const FlaggedMove move : legal_moves(game.position())) {
      limits.root_moves.push_back(move.move());
    }
    shuffle(limits.root_moves, random);
    const SearchResult result = engine.search(card, game, limits);
    turns[game.position().mover()].push_back(forecast(game.position(), result, values));
    game.play(result.best_move());
  }

  const double rate = kFirstRate * (run.games - number) / run.games;
  const double for_white = ending->white_half_points / 2.0;
  for (const Color side : {White, Black}) {
    const PieceValues change =
        temporal_difference(turns[side], side == White ? for_white : 1 - for_white);
    std::ranges::transform(values, change, values.begin(),
                           [rate](double value, double step) { return value + rate * step; });
  }
  return values;
}

PieceValues parse_values(std::string_view line) {
  std::istringstream words{std::string(line)};
  PieceValues values{};
  for (double& value : values) {
    if (!(words >> value)) {
      throw InputError("expected five piece values");
    }
  }
  return values;
}

}  // namespace

PieceValues temporal_difference(std::span<const Forecast> turns, double result) {
  PieceValues change{};
  PieceValues past_gradients{};
  for (std::size_t turn = 0; turn < turns.size(); ++turn) {
    const double chance = turns[turn].chance;
    const double next = turn + 1 < turns.size() ? turns[turn + 1].chance : result;
    for (std::size_t index = 0; index < change.size(); ++index) {
      past_gradients[index] =
          kLambda * past_gradients[index] + turns[turn].surplus[index] * chance * (1 - chance);
      change[index] += (next - chance) * past_gradients[index];
    }
  }
  return change;
}

Weights material_weights(const PieceValues& values) {
  Weights weights;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const std::int16_t weight = nearest_weight(kScorePerPieceValue * values[index]);
    weights.squares[index].fill({weight, weight});
  }
  return weights;
}

std::vector<PieceValues> learn_piece_values(const PieceRun& run, Card& card,
                                            const std::filesystem::path& journal_path,
                                            const Progress& progress) {
  Journal journal(journal_path, fmt::format("pieces --games {} --depth {} --seed {}", run.games,
                                            run.depth, run.seed));
  Engine engine(WeightSet(), 1, kSameOnEveryCard);
  // The other features assume what pieces, moves or checks are worth.
  engine.set_features({Feature::Pvs, Feature::History});
  std::vector<PieceValues> history = {{1, 1, 1, 1, 1}};
  for (int number = 0; number < run.games; ++number) {
    if (!journal.replay([&](std::string_view line) { history.push_back(parse_values(line)); })) {
      history.push_back(after_game(history.back(), run, number, engine, card));
      journal.add(fmt::format("{}", fmt::join(history.back(), " ")));
    }
    progress((number + 1.0) / run.games);
  }
  return history;
}

}  // namespace quadrille::learn
