// What a match's results say. The two games of an opening are not independent, so the unit is the
// pair.
#pragma once

#include <array>
#include <optional>

namespace quadrille::match {

/// A sequential test of "the first player leads by `elo1`" against "by `elo0`", with a 5% chance of
/// each error.
struct Sprt {
  /// log(0.95 / 0.05)
  static constexpr double kBound = 2.944438979;

  double elo0 = 0;
  double elo1 = 0;
};

/// From the first player's side.
struct Tally {
  std::array<int, 3> games{};     ///< by half points: losses, draws and wins
  std::array<int, 5> pairs{};     ///< by half points from both games
  std::array<int, 2> forfeits{};  ///< by player

  void add_pair(int first_half_points, int second_half_points);

  [[nodiscard]] int game_count() const { return games[0] + games[1] + games[2]; }
  /// From 0 to 1.
  [[nodiscard]] double score() const;
  /// Empty if one player has every point.
  [[nodiscard]] std::optional<double> elo() const;
  /// Half of the 95% interval. Empty if that is unbounded, or all pairs are alike.
  [[nodiscard]] std::optional<double> elo_error() const;
  /// The test ends when this leaves the range from -kBound to kBound.
  [[nodiscard]] double log_likelihood_ratio(Sprt test) const;
};

}  // namespace quadrille::match
