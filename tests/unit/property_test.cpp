#include "chess/move_generator.hpp"
#include "chess/perft.hpp"
#include "eval/table_evaluator.hpp"
#include "fuzz/parsers.hpp"
#include "selftest/sampler.hpp"
#include "support/catch.hpp"

namespace quadrille::testing {
namespace {

std::string mangled(std::string text, Sampler& sampler) {
  const auto somewhere = [&] { return sampler.below(static_cast<int>(text.size())); };
  for (int edits = 1 + sampler.below(3); edits > 0 && !text.empty(); --edits) {
    const int place = somewhere();
    switch (sampler.below(6)) {
      case 0: text[place] = static_cast<char>(sampler.below(256)); break;
      case 1: text[place] = text[somewhere()]; break;
      case 2: text.erase(place, 1 + sampler.below(8)); break;
      case 3: text.insert(place, text.substr(somewhere(), 1 + sampler.below(20))); break;
      case 4: text.insert(place, sampler.below(2) == 0 ? "2147483647" : "-"); break;
      default: text.resize(place); break;
    }
  }
  return text;
}

/// The same position with the colours exchanged.
Position mirrored(const Position& position) {
  const auto flip = [](Square square) { return relative(Black, square); };
  Setup setup;
  for (const Square square : Squares(position.occupied())) {
    setup.kinds[flip(square)] = position.kind_at(square);
  }
  setup.black = __builtin_bswap64(position.pieces(White));
  setup.mover = !position.mover();
  setup.castling_rooks = __builtin_bswap64(position.castling_rooks());
  setup.en_passant = position.en_passant() == kNoSquare ? kNoSquare : flip(position.en_passant());
  return Position(setup);
}

}  // namespace

TEST_CASE("A parser refuses a mangled sample, or gives something sound") {
  for (const fuzz::Parser& parser : fuzz::parsers()) {
    CAPTURE(parser.name);
    for (const std::string& sample : parser.samples) {
      CAPTURE(sample);
      REQUIRE(parser.accepts(sample));
    }
    Sampler sampler(1);
    const int trials = parser.name == "uci" ? 100 : 2000;
    int accepted = 0;
    for (int trial = 0; trial < trials; ++trial) {
      const std::string input = mangled(parser.samples[trial % parser.samples.size()], sampler);
      CAPTURE(input);
      REQUIRE_NOTHROW(accepted += parser.accepts(input) ? 1 : 0);
    }
    CHECK(accepted > 0);
    CHECK(accepted < trials);
  }
}

TEST_CASE("Exchanging the colours changes no count, no order of moves and no evaluation") {
  Sampler sampler(2);
  const TableEvaluator evaluator(sampler.weights(Weight::kLimit));
  for (int trial = 0; trial < 3000; ++trial) {
    const Position position = sampler.position();
    const Position twin = mirrored(position);
    REQUIRE(perft(position, 2) == perft(twin, 2));
    REQUIRE(evaluator.score(evaluator.accumulate(position), 0) ==
            evaluator.score(evaluator.accumulate(twin), 0));
    REQUIRE(std::ranges::equal(
        legal_moves(position), legal_moves(twin), [](FlaggedMove a, FlaggedMove b) {
          return a.move().from() == relative(Black, b.move().from()) &&
                 a.move().to() == relative(Black, b.move().to()) && a.check() == b.check();
        }));
  }
}

TEST_CASE("An evaluation kept move by move equals one made afresh") {
  Sampler sampler(3);
  const TableEvaluator evaluator(sampler.weights(Weight::kLimit));
  for (int trial = 0; trial < 3000; ++trial) {
    const Position position = sampler.position();
    const auto accumulator = evaluator.accumulate(position);
    for (const FlaggedMove move : legal_moves(position)) {
      if (evaluator.score(evaluator.after(accumulator, position, move), 0) !=
          evaluator.score(evaluator.accumulate(position.after(move.move())), 0)) {
        FAIL("trial " << trial);
      }
    }
  }
}

}  // namespace quadrille::testing
