// Standard Algebraic Notation, such as Nf3, exd8=Q+ and O-O.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "quadrille/position.hpp"

namespace quadrille {

/// `move` must be legal. No move is "--".
std::string to_san(const Position& position, Move move);

/// A line with its move numbers, such as "3... Nf6 4. O-O".
std::string to_numbered_san(Position position, std::span<const Move> line);

/// "4." if White is to move, and "4..." if Black is.
std::string move_number(const Position& position);

/// Also reads long algebraic, UCI, figurines, 0-0, a missing x or =, needless disambiguation, e.p.,
/// marks such as !? or +, and small piece letters: b is a bishop if it cannot be a pawn. Throws
/// InputError for an illegal, ambiguous or unreadable move.
Move parse_san(const Position& position, std::string_view text);

/// Whether `parse_san` could read it in some position.
bool looks_like_move(std::string_view text);

}  // namespace quadrille
