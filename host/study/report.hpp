// How well each player played, from the scores that `annotate` found.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "study/markup.hpp"

namespace quadrille::study {

/// A game has one for each position of its main line.
struct Assessment {
  Score score = 0;  ///< for the side to move
  Move best{};
};

/// One line, and back. Text that is not such a line gives what it can.
std::string to_text(std::span<const Assessment> assessments);
std::vector<Assessment> parse_assessments(const std::string& text);

/// For the move between two positions.
Mark mark_between(const Assessment& before, const Assessment& after);

struct PlayerReport {
  std::string name{};
  int moves = 0;
  int inaccuracies = 0;
  int mistakes = 0;
  int blunders = 0;
  double total_accuracy = 0;
  double total_loss = 0;

  void add(const PlayerReport& other);
  /// These two are means over the moves, so there must be one.
  [[nodiscard]] double accuracy() const { return total_accuracy / moves; }
  [[nodiscard]] double average_centipawn_loss() const { return total_loss / moves; }
};

/// By colour. A player with no name is called by the colour. Null moves do not count.
std::array<PlayerReport, 2> report_players(const PgnGame& game,
                                           std::span<const Assessment> assessments);

}  // namespace quadrille::study
