#pragma once

#include <array>
#include <functional>

#include "formats/pgn_appender.hpp"
#include "match/identity.hpp"
#include "match/match.hpp"

namespace quadrille::match {

/// In the first game of a pair, the first entry has White.
using Pair = std::array<PgnGame, 2>;

/// A match's PGN file, from which it can carry on. docs/engine.md gives the format.
class SavedGames {
 public:
  /// Throws InputError if the file may not be written, or another run has it.
  SavedGames(const std::string& path, const Plan& plan);

  /// Gives `visit` each whole pair with its number, and drops one that was cut short at the end.
  /// Throws InputError, and changes nothing, if a game is not from this match.
  void recall(const Warn& warn, const std::function<void(int, const Pair&)>& visit);
  void add(int number, Pair pair) const;

 private:
  /// Empty if it is from this match.
  [[nodiscard]] std::string difference(const PgnGame& game, int white) const;
  [[nodiscard]] std::string changed_part(const PgnGame& game) const;

  const Plan& plan_;
  std::string path_;
  PgnAppender file_;
  std::string terms_;
  std::array<std::vector<Part>, 2> parts_;
};

}  // namespace quadrille::match
