// Python's positions into the engine's.
#pragma once

#include <nanobind/nanobind.h>

#include <string>
#include <vector>

#include "chess/game.hpp"
#include "formats/uci_move.hpp"

namespace quadrille::python {

struct Positions {
  std::vector<Game> games;
  std::vector<CastlingStyle> styles;  ///< in which to write each one's moves
  std::vector<std::string> warnings;
};

/// What to read, and how to name a bad one.
struct Reading {
  bool chess960 = false;      ///< for a FEN; a board says so itself
  bool with_past = false;     ///< a board's moves, for repetitions
  std::ptrdiff_t first = -1;  ///< the index of the first among many; -1 for one alone
};

/// Each is a FEN or a chess.Board. It is read before the next is asked for, as a generator may
/// yield one board again and again. Throws InputError or nanobind::type_error.
Positions read_positions(const nanobind::iterable& items, Reading reading);

}  // namespace quadrille::python
