#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "quadrille/position.hpp"
#include "quadrille/timing.hpp"
#include "search/score.hpp"

namespace quadrille {

using Milliseconds = std::chrono::milliseconds;

inline constexpr int kMostVariations = 256;

struct ChessClock {
  Milliseconds left{};
  Milliseconds increment{};
  int moves_to_go = 0;  ///< 0 if the time is for the rest of the game
};

/// A search ends at whichever limit comes first.
struct Limits {
  int depth = kMaxDepth;
  std::optional<std::uint64_t> nodes{};
  std::optional<std::uint64_t> soft_nodes{};  ///< no iteration starts after this many
  std::optional<Milliseconds> movetime{};
  std::optional<ChessClock> clock{};
  Milliseconds move_overhead{10};  ///< lost on each move outside the engine
  std::vector<Move> root_moves{};  ///< empty for all; otherwise tried in this order
  /// Looks at every line for a mate in this many moves by either side, and ends once each
  /// variation mates.
  std::optional<int> mate{};
  int variations = 1;  ///< how many of the best moves get a line and an exact score
  /// Centipawns to add to a root move's score in choosing among them. It is left out of every score
  /// that is reported, and never added to a mate or a tablebase score.
  std::function<Score(const Position&, FlaggedMove)> root_bonus{};
  std::function<bool()> unwanted{};  ///< asked now and then, from any of its threads
};

}  // namespace quadrille
