// Moves in coordinate notation, such as e2e4 and a7a8q.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "quadrille/position.hpp"

namespace quadrille {

enum class CastlingStyle {
  Standard,  ///< e1g1; a castling that standard chess lacks is still king takes rook
  Chess960,  ///< e1h1
};

/// No move is "0000".
std::string to_uci(const Position& position, Move move, CastlingStyle style);
std::vector<std::string> to_uci(Position position, std::span<const Move> line, CastlingStyle style);

/// Reads castling in either style. The move need not be legal. Throws InputError.
Move parse_uci(const Position& position, std::string_view text);

/// The same, but also throws InputError for an illegal move.
Move parse_legal_uci(const Position& position, std::string_view text);

}  // namespace quadrille
