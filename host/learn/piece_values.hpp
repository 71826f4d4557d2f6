// Beal and Smith's experiment: five piece values from temporal differences in self-play, with no
// chess knowledge. "Learning Piece Values Using Temporal Differences", ICCA Journal 20(3), 1997.
#pragma once

#include <array>
#include <filesystem>
#include <span>
#include <vector>

#include "eval/weights_file.hpp"
#include "jobs/batch.hpp"

namespace quadrille::learn {

/// From pawn to queen.
using PieceValues = std::array<double, 5>;

/// What one side expected at one of its turns.
struct Forecast {
  double chance;
  PieceValues surplus{};  ///< of its men over the other side's, at the end of the best line
};

/// The change in the values, at a rate of 1, from one side's game.
PieceValues temporal_difference(std::span<const Forecast> turns, double result);

Weights material_weights(const PieceValues& values);

struct PieceRun {
  int games = 2000;
  int depth = 3;
  std::uint32_t seed = 1;
};

/// The values at the start and after each game.
std::vector<PieceValues> learn_piece_values(const PieceRun& run, Card& card,
                                            const std::filesystem::path& journal_path,
                                            const Progress& progress);

}  // namespace quadrille::learn
