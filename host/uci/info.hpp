#pragma once

#include <string>

#include "chess/uci_move.hpp"
#include "engine/engine.hpp"

namespace quadrille::uci {

/// Starts a search whose `time` is not the wall's, so that a GUI can charge that instead.
inline constexpr std::string_view kModelledTimeNotice = "info string times are modelled";

/// "cp 31" or "mate -2".
std::string score_text(Score score);

/// A line for each variation, with no line break after the last.
std::string info_lines(const Position& root, const SearchResult& result, int permille_full,
                       CastlingStyle style, bool shows_wdl = false);

/// For a search with offload on, in which the host may have done much of the work, or all.
std::string card_share_line(const SearchResult& result);

std::string best_move_line(const Position& root, const SearchResult& result, CastlingStyle style);

}  // namespace quadrille::uci
