#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "quadrille/position.hpp"

namespace quadrille {

inline constexpr std::string_view kStartFen =
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/// What `K` and `Q` mean among the castling rights. File letters always name a Chess960 rook.
enum class CastlingLetters {
  Outermost,  ///< X-FEN: the outermost rook on that side of the king
  Guarded,    ///< the same, with a warning if that is not standard chess
  Standard,   ///< the corner rook, with the king on the e-file
};

struct ParsedFen {
  Position position;
  std::vector<std::string> warnings;  ///< about castling and en passant rights
};

/// Reads four to six fields. Throws InputError, naming the cause.
ParsedFen parse_fen(std::string_view fen, CastlingLetters letters = CastlingLetters::Outermost);

/// Writes X-FEN, which is plain FEN for standard chess.
std::string to_fen(const Position& position);

}  // namespace quadrille
