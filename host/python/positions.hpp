// Python's positions into the engine's.
#pragma once

#include <nanobind/nanobind.h>

#include <string>
#include <vector>

#include "chess/game.hpp"
#include "chess/uci_move.hpp"

namespace quadrille::python {

struct Positions {
  std::vector<Game> games;
  std::vector<CastlingStyle> styles;  ///< in which to write each one's moves
  std::vector<std::string> warnings;

  /// Reads a FEN, which is of Chess960 if that is asked, or a chess.Board. `with_past` takes a
  /// board's moves too, for repetitions. Throws InputError or nanobind::type_error.
  void add(nanobind::handle item, bool chess960, bool with_past);
};

}  // namespace quadrille::python
