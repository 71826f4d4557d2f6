// Self-play for the network to learn from.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>

#include "eval/weight_set.hpp"
#include "files/line_reader.hpp"
#include "offload/offload.hpp"

namespace quadrille::learn {

struct GamesRun {
  std::uint32_t games = 100'000;
  std::uint64_t nodes = 2000;  ///< a soft limit for each move
  std::uint32_t seed = 1;
  WeightSet weights{};
  Offload offload{};
};

struct GameCount {
  std::uint64_t games = 0;
  std::uint64_t positions = 0;  ///< that have a score
};

/// Adds to the file each game of the run that it lacks, in their order. A game depends
/// only on the settings and its number. `progress` is told what the file holds, one call at a time.
GameCount play_games(const GamesRun& run, const CardSet& cards, const std::filesystem::path& path,
                     const std::function<void(const GameCount&)>& progress, const Warn& warn);

}  // namespace quadrille::learn
