#include "match/statistics.hpp"

#include <cmath>
#include <random>

#include "match/adjudicator.hpp"
#include "support/catch.hpp"

namespace quadrille::testing {
namespace {

/// Half of all games are drawn.
void play_pair(match::Tally& tally, double elo, std::mt19937_64& random) {
  const double score = 1 / (1 + std::pow(10, -elo / 400));
  std::discrete_distribution<int> game({0.75 - score, 0.5, score - 0.25});
  const int first = game(random);
  tally.add_pair(first, game(random));
}

}  // namespace

TEST_CASE("Elo follows the score, and has no figure where that would be false") {
  match::Tally tally;
  tally.add_pair(2, 2);
  CHECK_FALSE(tally.elo());
  CHECK_FALSE(tally.elo_error());
  tally.add_pair(2, 0);
  CHECK(tally.score() == 0.75);
  CHECK(std::abs(tally.elo().value() - 190.85) < 0.01);
}

TEST_CASE("The error bar holds the true Elo 95 times in 100") {
  std::mt19937_64 random(1);
  int held = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    match::Tally tally;
    while (tally.game_count() < 200) {
      play_pair(tally, 50, random);
    }
    held += std::abs(tally.elo().value() - 50) <= tally.elo_error().value() ? 1 : 0;
  }
  CHECK((held > 1850 && held < 1940));
}

TEST_CASE("The sequential test errs about 5 times in 100 either way") {
  const match::Sprt test = {0, 30};
  const double elo = GENERATE(0, 30);
  std::mt19937_64 random(2);
  int errors = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    match::Tally tally;
    while (std::abs(tally.log_likelihood_ratio(test)) < match::Sprt::kBound) {
      play_pair(tally, elo, random);
    }
    errors += (tally.log_likelihood_ratio(test) > 0) == (elo == 0) ? 1 : 0;
  }
  CHECK((errors > 50 && errors < 125));
}

TEST_CASE("A game is called only while both players agree") {
  Adjudicator adjudicator;
  for (int ply = 0; ply < 200; ++ply) {
    REQUIRE_FALSE(adjudicator.hear(ply % 2 == 0 ? -900 : 0));
  }
  for (int ply = 0; ply < 7; ++ply) {
    REQUIRE_FALSE(adjudicator.hear(-900));
  }
  CHECK(adjudicator.hear(-900) == 0);
}

}  // namespace quadrille::testing
