#pragma once

#include <string>

#include "notation/uci_move.hpp"
#include "search/engine.hpp"

namespace quadrille::uci {

/// "cp 31" or "mate -2".
std::string score_text(Score score);

/// A line for each variation, with no line break after the last.
std::string info_lines(const Position& root, const SearchResult& result, int permille_full,
                       CastlingStyle style);

std::string best_move_line(const Position& root, const SearchResult& result, CastlingStyle style);

}  // namespace quadrille::uci
