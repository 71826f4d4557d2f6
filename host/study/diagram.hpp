// A board for the terminal.
#pragma once

#include <string>

#include "quadrille/position.hpp"

namespace quadrille::study {

/// In letters, with White's as capitals.
std::string plain_diagram(const Position& position, Color viewer);

/// In figurines and 256 colours, with the squares of `last` and a king in check marked.
std::string coloured_diagram(const Position& position, Color viewer, Bitboard last);

}  // namespace quadrille::study
