#include "study/diagram.hpp"

#include <fmt/format.h>

#include <array>
#include <functional>

namespace quadrille::study {
namespace {

/// Of xterm's palette, for a dark square and a light one.
constexpr std::array kSquareColours = {137, 180};
constexpr std::array kLastMoveColours = {106, 149};
constexpr int kCheckColour = 167;
constexpr std::array kManColours = {231, 16};

/// `cell` gives `width` columns.
std::string framed(Color viewer, int width, const std::function<std::string(Square)>& cell) {
  const auto seen = [&](int row, int column) {
    return viewer == White ? square_at(column, 7 - row) : square_at(7 - column, row);
  };
  std::string text = "\n";
  for (int row = 0; row < 8; ++row) {
    text += fmt::format(" {} ", rank_of(seen(row, 0)) + 1);
    for (int column = 0; column < 8; ++column) {
      text += cell(seen(row, column));
    }
    text += '\n';
  }
  for (int column = 0; column < 8; ++column) {
    text += fmt::format("{:>{}c}", 'a' + file_of(seen(0, column)), column == 0 ? 5 : width);
  }
  return text + "\n\n";
}

}  // namespace

std::string plain_diagram(const Position& position, Color viewer) {
  return framed(viewer, 2, [&](Square square) {
    const std::string_view letters =
        contains(position.pieces(White), square) ? ".PNBRQK" : ".pnbrqk";
    return std::string{' ', letters[position.kind_at(square)]};
  });
}

std::string coloured_diagram(const Position& position, Color viewer, Bitboard last) {
  // The selector after the pawn stops a terminal from drawing it as an emoji.
  static constexpr std::array kFigurines = {" ", "♟\uFE0E", "♞", "♝", "♜", "♛", "♚"};
  return framed(viewer, 3, [&](Square square) {
    const bool checked = position.checkers() != 0 && square == position.king(position.mover());
    const int shade = (file_of(square) + rank_of(square)) % 2;
    const int ground = (contains(last, square) ? kLastMoveColours : kSquareColours)[shade];
    return fmt::format("\x1b[48;5;{};38;5;{}m {} \x1b[0m", checked ? kCheckColour : ground,
                       kManColours[contains(position.pieces(White), square) ? White : Black],
                       kFigurines[position.kind_at(square)]);
  });
}

}  // namespace quadrille::study
