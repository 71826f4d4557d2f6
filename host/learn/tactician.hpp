// The moves that the engine finds sound where a player had to choose.
#pragma once

#include <filesystem>
#include <vector>

#include "jobs/batch.hpp"
#include "learn/player_games.hpp"
#include "queued/search_queue.hpp"
#include "style/traits.hpp"

namespace quadrille::learn {

struct Proposal {
  Score score;
  style::Traits traits;
  bool played;
  bool control;  ///< the engine plays it, with no style and one line
};

/// The best first. The player's move may be none of them.
using Decision = std::vector<Proposal>;
using GameDecisions = std::vector<Decision>;

struct TacticianRun {
  std::uint64_t nodes = 20'000;
  int lines = 5;
  WeightSet weights{};
};

/// For each game, the MultiPV lines of each of the player's moves after the sixth that was not
/// forced. A position counts only once, so that none is both fitted and held out, and a game with
/// nothing new is left out.
/// The journal keeps the searches, which depend on nothing but the run and the game.
std::vector<GameDecisions> propose_moves(const TacticianRun& run, const PlayerGames& player,
                                         const CardSet& cards, const std::filesystem::path& journal,
                                         const Progress& progress);

}  // namespace quadrille::learn
