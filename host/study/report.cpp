#include "study/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

namespace quadrille::study {
namespace {

/// Lichess's curve, from the expected points that a move gives away to a percentage.
double accuracy_of(Score best, Score played) {
  const double lost = std::max(expected_points(best) - expected_points(played), 0.0);
  return std::clamp(103.1668 * std::exp(-4.354 * lost) - 3.1669, 0.0, 100.0);
}

/// Scores are capped, so that one move in a decided game does not swamp the mean.
int centipawn_loss(Score best, Score played) {
  constexpr Score kCap = 1000;
  return std::max(std::clamp(best, -kCap, kCap) - std::clamp(played, -kCap, kCap), 0);
}

}  // namespace

std::string to_text(std::span<const Assessment> assessments) {
  std::string text;
  for (const Assessment& each : assessments) {
    text += fmt::format("{} {} ", each.score, each.best.bits());
  }
  return text;
}

std::vector<Assessment> parse_assessments(const std::string& text) {
  std::vector<Assessment> assessments;
  std::istringstream words(text);
  Score score = 0;
  for (unsigned bits = 0; words >> score >> bits;) {
    assessments.push_back({score, Move::from_bits(bits)});
  }
  return assessments;
}

Mark mark_between(const Assessment& before, const Assessment& after) {
  return mark_for(before.score, nearer_mate(-after.score, -1));
}

void PlayerReport::add(const PlayerReport& other) {
  moves += other.moves;
  inaccuracies += other.inaccuracies;
  mistakes += other.mistakes;
  blunders += other.blunders;
  total_accuracy += other.total_accuracy;
  total_loss += other.total_loss;
}

std::array<PlayerReport, 2> report_players(const PgnGame& game,
                                           std::span<const Assessment> assessments) {
  std::array<PlayerReport, 2> players;
  for (const auto& [color, tag] : {std::pair(White, "White"), {Black, "Black"}}) {
    const std::string name = game.tag(tag).value_or("");
    players[color].name = name.find_first_not_of("? ") == std::string::npos ? tag : name;
  }
  Color mover = game.start.mover();
  for (std::size_t ply = 0; ply < game.moves.size() && ply + 1 < assessments.size();
       ++ply, mover = !mover) {
    if (game.moves[ply].move) {
      const Score best = assessments[ply].score;
      const Score played = -assessments[ply + 1].score;
      const Mark mark = mark_between(assessments[ply], assessments[ply + 1]);
      players[mover].add({.moves = 1,
                          .inaccuracies = mark == Mark::Inaccuracy ? 1 : 0,
                          .mistakes = mark == Mark::Mistake ? 1 : 0,
                          .blunders = mark == Mark::Blunder ? 1 : 0,
                          .total_accuracy = accuracy_of(best, played),
                          .total_loss = static_cast<double>(centipawn_loss(best, played))});
    }
  }
  return players;
}

}  // namespace quadrille::study
