#pragma once

#include <functional>

#include "match/game_runner.hpp"
#include "match/statistics.hpp"

namespace quadrille::match {

struct Plan {
  std::array<Entry, 2> entries;
  Rules rules;
  int pairs = 0;
  std::uint32_t seed = 1;
  Openings openings;  ///< used in turn; if there are none, they are invented from the seed
  int concurrency = 1;
  std::optional<Sprt> sprt;
  std::optional<std::string> pgn_path;
};

/// Plays each opening with both colours, until the pairs run out or the test ends. If the PGN file
/// holds part of the same match, it carries on; if it holds anything else, it throws InputError.
/// `listener` hears of each pair, on any thread, one at a time.
Tally run(const Plan& plan, const Warn& warn, const std::function<void(const Tally&)>& listener);

}  // namespace quadrille::match
