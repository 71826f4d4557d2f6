#pragma once

#include <array>
#include <memory>

#include "chess/uci_move.hpp"
#include "formats/pgn.hpp"
#include "match/contestant.hpp"
#include "match/openings.hpp"
#include "search/limits.hpp"

namespace quadrille::match {

struct Rules {
  Limits limits;  ///< for both players; its clock is the one that a game starts with
  CastlingStyle style = CastlingStyle::Standard;
  bool adjudicate = false;
};

/// Plays two engines, one game at a time. One that is lost forfeits, and is started again.
class GameRunner {
 public:
  GameRunner(std::array<Entry, 2> entries, Rules rules);

  /// `white` is 0 or 1, for the entry that has the white pieces.
  PgnGame play(const Opening& opening, int white);

 private:
  std::array<Entry, 2> entries_;
  Rules rules_;
  std::array<std::unique_ptr<Contestant>, 2> players_;
};

/// Whether a game that `play` made was lost on time, by an illegal move, or by a lost engine.
bool was_forfeited(const PgnGame& game);

}  // namespace quadrille::match
