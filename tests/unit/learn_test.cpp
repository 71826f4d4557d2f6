#include "formats/weights.hpp"
#include "learn/piece_values.hpp"
#include "learn/prediction.hpp"
#include "learn/table_fit.hpp"
#include "quadrille/error.hpp"
#include "support/catch.hpp"
#include "support/temporary_file.hpp"

namespace quadrille::testing {
namespace {

std::string with_replaced(std::string text, std::string_view old, std::string_view fresh) {
  for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += fresh.size()) {
    text.replace(at, old.size(), fresh);
  }
  return text;
}

std::string refusal_of(const std::string& text) {
  try {
    load_weights(TemporaryFile(text).path());
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace

TEST_CASE("A temporal difference follows the published rule") {
  const std::vector<learn::Forecast> turns = {{0.5, {1, 0, 0, 0, 0}}, {0.8, {2, -1, 0, 0, 0}}};
  const learn::PieceValues change = learn::temporal_difference(turns, 0);
  CHECK(std::abs(change[0] - (0.3 * 0.25 - 0.8 * (0.95 * 0.25 + 2 * 0.16))) < 1e-12);
  CHECK(std::abs(change[1] - 0.8 * 0.16) < 1e-12);
  CHECK(change[2] == 0);
}

TEST_CASE("A sample's target leans from the mover's prediction towards the result") {
  std::vector<learn::Sample> samples;
  // The random move and the capture give no sample.
  learn::add_samples(learn::PlayedGame::parse("2 e2e4 d7d5:0 e4d5:0 g8f6:0"), samples);
  REQUIRE(samples.size() == 2);
  CHECK(std::abs(samples[0].target - 0.05 * 0.5) < 1e-6);
  CHECK(std::abs(samples[1].target - (0.05 * 0.5 + 0.95 * 0.025)) < 1e-6);
  CHECK((samples[0].own_men == 15 && samples[0].men == 31));
}

TEST_CASE("The fit recovers the weights that made its targets") {
  const Weights truth = plain_weights();
  Weights start = truth;
  for (Weight& weight : start.squares[Knight - Pawn]) {
    weight.opening -= 60;
  }
  Random random = random_stream(1, 0);
  std::vector<learn::Sample> samples;
  for (int count = 0; count < 40'000; ++count) {
    const int knight = static_cast<int>(random() % 64);
    const int bishop = static_cast<int>(random() % 64);
    const int score = truth.squares[1][knight].opening - truth.squares[2][bishop].opening;
    samples.push_back(
        {.cells = {static_cast<std::uint16_t>(64 + knight),
                   static_cast<std::uint16_t>(128 + bishop)},
         .own_men = 1,
         .men = 2,
         .phase = TableEvaluator::kOpeningPhase,
         .target = static_cast<float>(learn::prediction(score / learn::kScorePerValue))});
  }
  const auto error_of = [&](const Weights& weights) {
    const auto lead = [](const Weights& of) {
      return of.tempo + of.squares[1][18].opening - of.squares[2][18].opening;
    };
    return std::abs(lead(weights) - lead(truth));
  };
  CHECK(error_of(learn::fit_tables(start, samples, random)) < 8);
}

TEST_CASE("Weights come back from their file, however it was saved") {
  const std::string text = to_text(shipped_weights());
  CHECK(shipped_weights().tables != plain_weights());
  for (const std::string& saved :
       {text, "\xef\xbb\xbf# mine\n" + with_replaced(text, "\n", " # note\r\n"),
        with_replaced(with_replaced(text, " ", "\t"), "\n", " ")}) {
    CHECK(load_weights(TemporaryFile(saved).path()) == shipped_weights());
  }
}

TEST_CASE("A version 1 weights file is laid out as a diagram") {
  std::string text = "quadrille-weights 1\ntempo 7\n";
  int next = 0;
  for (const char* kind : {"pawn", "knight", "bishop", "rook", "queen", "king"}) {
    for (const char* stage : {" opening", " ending"}) {
      text += std::string("\n") + kind + stage;
      for (int count = 0; count < 64; ++count) {
        text += ' ' + std::to_string(next++);
      }
    }
  }
  const Weights weights = load_weights(TemporaryFile(text + " end").path()).tables;
  CHECK(weights.tempo == 7);
  CHECK(weights.squares[0][square_at(0, 7)] == Weight{0, 64});
  CHECK(weights.squares[5][square_at(7, 0)] == Weight{703, 767});
}

TEST_CASE("A bad weights file is refused with its line and cause") {
  const std::string text = to_text({plain_weights()});
  const auto [saved, cause] = GENERATE_COPY(table<std::string, std::string>({
      {"", "not a weights file"},
      {with_replaced(text, "weights 1", "weights 3"), ":1: the format is version '3'"},
      {text.substr(0, text.size() - 6), "cut short"},
      {with_replaced(text, "tempo 0", "tempo 4096"), ":2: expected a whole number from -4095"},
      {with_replaced(text, "rook ending", "5 rook ending"), "expected 'rook', not '5'"},
      {text + text, "after 'end'"},
  }));
  INFO(refusal_of(saved));
  CHECK(refusal_of(saved).find(cause) != std::string::npos);
}

}  // namespace quadrille::testing
