// The answers to the commands that engines have beyond UCI, in Stockfish's formats.
#pragma once

#include <string>

#include "chess/uci_move.hpp"
#include "eval/evaluator.hpp"
#include "jobs/card_set.hpp"

namespace quadrille::uci {

/// For `d`.
std::string board_text(const Position& position);
/// For `eval`.
std::string evaluation_text(const Evaluator& evaluator, const Position& position);
/// For `go perft`. Throws CardError.
std::string perft_text(const CardSet& cards, const Position& position, int depth,
                       CastlingStyle style);

}  // namespace quadrille::uci
