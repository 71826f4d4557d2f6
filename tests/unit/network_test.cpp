// The network: its arithmetic, its file, and its training.
#include <fmt/format.h>

#include "eval/evaluator.hpp"
#include "formats/weights.hpp"
#include "learn/targets.hpp"
#include "learn/trainer.hpp"
#include "quadrille/error.hpp"
#include "quadrille/fen.hpp"
#include "selftest/sampler.hpp"
#include "support/catch.hpp"
#include "support/temporary_file.hpp"

namespace quadrille::testing {
namespace {

/// `draw(least, most)` gives each integer.
template <typename Draw>
std::shared_ptr<Network> network_of(Draw draw) {
  const auto fill = [&](Network::Row& row, int least, int most) {
    std::ranges::generate(row, [&] { return static_cast<std::int8_t>(draw(least, most)); });
  };
  auto network = std::make_shared<Network>();
  for (Network::Row& row : network->weights) {
    fill(row, Network::kLeastWeight, Network::kMostWeight);
  }
  fill(network->biases, INT8_MIN, INT8_MAX);
  for (Network::Output& output : network->outputs) {
    fill(output.weights[0], INT8_MIN, INT8_MAX);
    fill(output.weights[1], INT8_MIN, INT8_MAX);
    output.bias =
        static_cast<std::int16_t>(draw(-Network::kMostOutputBias, Network::kMostOutputBias));
  }
  return network;
}

/// Noise, within one `part` of each range.
std::shared_ptr<Network> noisy_network(Sampler& sampler, int part = 1) {
  return network_of(
      [&](int least, int most) { return (least + sampler.below(most - least + 1)) / part; });
}

/// docs/evaluation.md, step by step, in integers too wide to overflow.
std::int64_t by_the_manual(const WeightSet& weights, const Position& position) {
  const auto seen = [&](Color side, Square square) { return side == White ? square : square ^ 56; };
  std::int64_t phase = 0;
  std::array<std::int64_t, 2> stages{};
  for (const Square square : Squares(position.occupied())) {
    const Color owner = position.color_at(square);
    const Weight weight = weights.tables.squares[position.kind_at(square) - 1][seen(owner, square)];
    stages[0] += owner == position.mover() ? weight.opening : -weight.opening;
    stages[1] += owner == position.mover() ? weight.ending : -weight.ending;
    phase += std::array{0, 0, 1, 1, 2, 4, 0}[position.kind_at(square)];
  }
  phase = std::min<std::int64_t>(phase, 24);
  const std::int64_t tables =
      (stages[0] * phase + stages[1] * (24 - phase)) / 24 + weights.tables.tempo;

  const Network& network = *weights.network;
  const Network::Output& output = network.outputs[std::min<std::int64_t>((phase + 2) / 3, 7)];
  std::int64_t total = 0;
  for (const Color side : {White, Black}) {
    for (int unit = 0; unit < Network::kWidth; ++unit) {
      std::int64_t sum = +network.biases[unit];
      for (const Square square : Squares(position.occupied())) {
        sum +=
            network
                .weights[128 * (position.kind_at(square) - 1) +
                         (position.color_at(square) == side ? 0 : 64) + seen(side, square)][unit];
      }
      const std::int64_t active = std::clamp<std::int64_t>(sum, 0, Network::kClip);
      total += active * active * output.weights[side == position.mover() ? 0 : 1][unit];
    }
  }
  return std::clamp<std::int64_t>(tables + (total >> Network::kShift) + output.bias,
                                  -wire::kMaxEvaluation, wire::kMaxEvaluation);
}

std::string refusal_of_weights(const std::string& text) {
  try {
    load_weights(TemporaryFile(text).path());
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace

TEST_CASE("Incremental, fresh, vector and portable evaluations agree on a million positions") {
  Sampler sampler(20);
  const std::array sets = {shipped_weights(),
                           WeightSet{sampler.weights(60), noisy_network(sampler, 4)},
                           WeightSet{sampler.weights(Weight::kLimit), noisy_network(sampler)}};
  int castlings = 0;
  int chess960_castlings = 0;
  int promotions = 0;
  int en_passants = 0;
  for (const WeightSet& weights : sets) {
    const Evaluator fast(weights);
    const Evaluator portable(weights, NetworkKernels::portable());
    for (int checked = 0; checked < 400'000;) {
      const Position position = sampler.position();
      const Evaluator::Accumulator before = fast.accumulate(position);
      REQUIRE(before.score == by_the_manual(weights, position));
      Evaluator::Accumulator one;
      Evaluator::Accumulator other;
      const auto agree_on = [&](const Position& next) {
        if (one != other || one != fast.accumulate(next) || one != portable.accumulate(next)) {
          FAIL(to_fen(position) << " to " << to_fen(next));
        }
        ++checked;
      };
      for (const FlaggedMove move : legal_moves(position)) {
        fast.play(before, position, move, one);
        portable.play(before, position, move, other);
        agree_on(position.after(move.move()));
        castlings += move.castle() ? 1 : 0;
        chess960_castlings += move.castle() && file_of(move.move().from()) != 4 ? 1 : 0;
        promotions += move.move().promotion() != NoKind ? 1 : 0;
        en_passants += move.en_passant() ? 1 : 0;
      }
      if (position.checkers() == 0) {
        Position passed = position;
        passed.pass();
        fast.play_null(before, position, one);
        portable.play_null(before, position, other);
        agree_on(passed);
      }
    }
  }
  CAPTURE(castlings, chess960_castlings, promotions, en_passants);
  CHECK(std::min({castlings - chess960_castlings, chess960_castlings, promotions, en_passants}) >
        100);
#ifdef __x86_64__
  CHECK((NetworkKernels::fastest().output != NetworkKernels::portable().output) ==
        (__builtin_cpu_supports("avx2") != 0));
#endif
}

TEST_CASE("The most extreme weights do not overflow") {
  const bool hidden_high = GENERATE(false, true);
  const bool output_high = GENERATE(false, true);
  const auto network = network_of([&](int least, int most) { return hidden_high ? most : least; });
  network->outputs =
      network_of([&](int least, int most) { return output_high ? most : least; })->outputs;
  const WeightSet weights = {plain_weights(), network};
  for (const NetworkKernels kernels : {NetworkKernels::fastest(), NetworkKernels::portable()}) {
    const Evaluator::Accumulator full = Evaluator(weights, kernels).accumulate(Position());
    CHECK(full.score == by_the_manual(weights, Position()));
    // The limit on scores would hide a wrong output.
    const std::int64_t total = std::int64_t{hidden_high ? 2 : 0} * Network::kWidth *
                               Network::kClip * Network::kClip * network->outputs[0].weights[0][0];
    CHECK(kernels.output(network->outputs[0], full.hidden, White) ==
          (total >> Network::kShift) + network->outputs[0].bias);
  }
}

TEST_CASE("A network comes back from its file, and a damaged or misshapen one is refused") {
  Sampler sampler(21);
  const WeightSet weights = {plain_weights(), noisy_network(sampler)};
  const std::string text = to_text(weights);
  CHECK(load_weights(TemporaryFile(text).path()) == weights);
  CHECK(weights.id() != WeightSet{weights.tables}.id());

  const auto edited = [&](std::string_view old, std::string_view fresh) {
    return std::string(text).replace(text.find(old), old.size(), fresh);
  };
  const std::string width = fmt::format("width {}", Network::kWidth);
  const std::vector<std::pair<std::string, std::string>> cases = {
      {edited(width, "width 256"), "another shape: 'width' is '256'"},
      {edited("tempo 0", "tempo 1"), "the file is damaged"},
      {edited("own rook\n", "own rook\n128 "), "expected a whole number from"},
      {edited("own rook\n", "own rook\n1 "), "expected 'enemy'"},
      {text.substr(0, text.rfind('\n', text.size() / 2)), "cut short"},
      {edited("weights 2", "weights 1"), "expected 'end', not 'network'"},
  };
  for (const auto& [saved, cause] : cases) {
    INFO(refusal_of_weights(saved));
    CHECK(refusal_of_weights(saved).find(cause) != std::string::npos);
  }
}

TEST_CASE("Training sees the network that the engine will") {
  Sampler sampler(22);
  const WeightSet weights = {plain_weights(), noisy_network(sampler, 8)};
  const learn::TrainerState state = learn::TrainerState::of(*weights.network);
  CHECK(learn::quantised(state) == *weights.network);

  const Evaluator evaluator(weights);
  const TableEvaluator tables(weights.tables);
  std::vector<learn::TrainingPosition> positions(2000);
  std::ranges::generate(positions, [&] {
    const Position position = sampler.position();
    const double target =
        learn::prediction(evaluator.accumulate(position).score / learn::kScorePerValue);
    return learn::TrainingPosition::of(position, tables, static_cast<float>(target));
  });
  // The engine rounds its score down, by less than a centipawn.
  CHECK(learn::loss_of(state, positions) < std::pow(0.25 / learn::kScorePerValue, 2));
}

TEST_CASE("Training finds a bonus for the bishop pair, which tables cannot hold") {
  const TableEvaluator tables(plain_weights());
  Sampler sampler(23);
  std::vector<learn::TrainingPosition> positions(12'000);
  std::ranges::generate(positions, [&] {
    const Position position = sampler.position();
    const auto pair = [&](Color side) { return several(position.pieces(side, Bishop)) ? 100 : 0; };
    const Score score = tables.score(tables.accumulate(position)) + pair(position.mover()) -
                        pair(!position.mover());
    return learn::TrainingPosition::of(
        position, tables, static_cast<float>(learn::prediction(score / learn::kScorePerValue)));
  });
  const auto held_out = std::span(positions).last(2000);
  Random random = random_stream(23, 0);
  learn::TrainerState state = learn::TrainerState::random(random);
  const double before = learn::loss_of(learn::TrainerState::of({}), held_out);
  std::vector<std::uint32_t> batch(500);
  for (int step = 0; step < 600; ++step) {
    std::ranges::generate(batch, [&] { return static_cast<std::uint32_t>(random() % 10'000); });
    learn::train_step(state, positions, batch, {.rate = 0.004F, .threads = 1 + step % 2});
  }
  CHECK(learn::loss_of(state, held_out) < before / 3);
}

TEST_CASE("A file of games gives back each game that damage did not touch") {
  Random random = random_stream(24, 0);
  std::vector<learn::NumberedGame> games;
  std::string bytes = learn::games_heading("some settings");
  const std::size_t heading = bytes.size();
  std::vector<std::size_t> ends;
  for (std::uint32_t number = 0; number < 3; ++number) {
    learn::PlayedGame game =
        learn::random_game({Bishop, Rook, King, Knight, Queen, Bishop, Rook, Knight}, 30, random);
    game.turns.back().score = mated_at(2);
    game.white_half_points = static_cast<int>(number);
    bytes += learn::to_record(games.emplace_back(learn::NumberedGame{number, game}));
    ends.push_back(bytes.size());
  }
  const auto numbers_in = [&](const std::string& saved) {
    const TemporaryFile file(saved);
    learn::GameReader reader(file.path());
    std::vector<std::uint32_t> numbers;
    while (const auto read = reader.next()) {
      REQUIRE(read->game == games.at(read->number).game);
      numbers.push_back(read->number);
    }
    return std::pair(numbers, reader.damage().has_value());
  };
  using Numbers = std::vector<std::uint32_t>;
  CHECK(numbers_in(bytes) == std::pair(Numbers{0, 1, 2}, false));
  CHECK(numbers_in(bytes.substr(0, heading)) == std::pair(Numbers{}, false));
  for (std::size_t at = ends[0]; at < ends[1]; ++at) {
    CHECK(numbers_in(bytes.substr(0, at)) == std::pair(Numbers{0}, false));
    std::string damaged = bytes;
    damaged[at] = static_cast<char>(~damaged[at]);
    CHECK(numbers_in(damaged) == std::pair(Numbers{0, 2}, true));
  }
  games[1].game.turns[5].move = Move(0, 63);
  CHECK(numbers_in(bytes.substr(0, heading) + learn::to_record(games[1])).first.empty());
}

}  // namespace quadrille::testing
