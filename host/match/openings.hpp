#pragma once

#include <string>
#include <vector>

#include "chess/game.hpp"
#include "formats/epd.hpp"

namespace quadrille::match {

struct Opening {
  Position start{};
  std::vector<Move> moves{};

  [[nodiscard]] Game game() const;
};

struct Openings {
  std::vector<Opening> chosen;
  std::uint64_t checksum = 0;  ///< of the whole file's positions
};

/// Up to `count` records of an EPD or PGN file, in a seeded order that a larger count only extends.
/// A position counts once. A game that is bad or over is left out, with a warning. Throws
/// InputError for one that needs Chess960 when `letters` are not its.
Openings choose_openings(const TextFile& file, int count, std::uint32_t seed,
                         CastlingLetters letters, const Warn& warn);

/// Random moves that leave neither side far ahead.
Opening invent_opening(std::uint32_t seed, int number);

}  // namespace quadrille::match
