#include "match/statistics.hpp"

#include <cmath>

namespace quadrille::match {
namespace {

struct Moments {
  double pairs = 0;
  double mean = 0;
  double variance = 0;
};

/// `padding` is added to the count of every kind of pair.
Moments moments_of(const Tally& tally, double padding) {
  Moments moments;
  for (int half_points = 0; half_points < 5; ++half_points) {
    const double count = tally.pairs[half_points] + padding;
    const double score = half_points / 4.0;
    moments.pairs += count;
    moments.mean += count * score;
    moments.variance += count * score * score;
  }
  moments.mean /= moments.pairs;
  moments.variance = moments.variance / moments.pairs - moments.mean * moments.mean;
  return moments;
}

std::optional<double> elo_of(double score) {
  return score > 0 && score < 1 ? std::optional(400 * std::log10(score / (1 - score)))
                                : std::nullopt;
}

double score_of(double elo) { return 1 / (1 + std::pow(10, -elo / 400)); }

}  // namespace

void Tally::add_pair(int first_half_points, int second_half_points) {
  ++games[first_half_points];
  ++games[second_half_points];
  ++pairs[first_half_points + second_half_points];
}

double Tally::score() const { return game_count() == 0 ? 0.5 : moments_of(*this, 0).mean; }

std::optional<double> Tally::elo() const { return elo_of(score()); }

std::optional<double> Tally::elo_error() const {
  const Moments moments = moments_of(*this, 0);
  if (game_count() == 0 || moments.variance < 1e-12) {
    return std::nullopt;
  }
  const double reach = 1.959964 * std::sqrt(moments.variance / moments.pairs);
  const auto least = elo_of(moments.mean - reach);
  const auto most = elo_of(moments.mean + reach);
  return least && most ? std::optional((*most - *least) / 2) : std::nullopt;
}

double Tally::log_likelihood_ratio(Sprt test) const {
  // The normal approximation. The padding keeps a few like pairs from passing for certainty.
  const Moments moments = moments_of(*this, 0.5);
  const double score0 = score_of(test.elo0);
  const double score1 = score_of(test.elo1);
  return game_count() / 2.0 * (score1 - score0) * (2 * moments.mean - score0 - score1) /
         (2 * moments.variance);
}

}  // namespace quadrille::match
