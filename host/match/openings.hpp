#pragma once

#include <string>
#include <vector>

#include "notation/epd.hpp"
#include "search/game.hpp"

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
/// A position counts once. Throws InputError for a record whose game is over, or that needs
/// Chess960 when `letters` are not its.
Openings choose_openings(const std::string& path, int count, std::uint32_t seed,
                         CastlingLetters letters, const Warn& warn);

/// Random moves that leave neither side far ahead.
Opening invent_opening(std::uint32_t seed, int number);

}  // namespace quadrille::match
