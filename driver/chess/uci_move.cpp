#include "chess/uci_move.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "chess/move_generator.hpp"
#include "common/text.hpp"
#include "quadrille/error.hpp"
#include "quadrille/fen.hpp"

namespace quadrille {
namespace {

constexpr std::string_view kPromotionLetters = "  nbrq";

bool is_standard_castling(Square king, Square rook) {
  return file_of(king) == 4 && (file_of(rook) == 0 || file_of(rook) == 7);
}

std::optional<Square> parse_square(std::string_view text) {
  if (text[0] < 'a' || text[0] > 'h' || text[1] < '1' || text[1] > '8') {
    return std::nullopt;
  }
  return square_at(text[0] - 'a', text[1] - '1');
}

}  // namespace

std::string to_uci(const Position& position, Move move, CastlingStyle style) {
  if (!move) {
    return "0000";
  }
  Square to = move.to();
  if (style == CastlingStyle::Standard && position.is_castling(move) &&
      is_standard_castling(move.from(), to)) {
    to = castling_squares(move.from(), to).king;
  }
  std::string text = square_name(move.from()) + square_name(to);
  if (move.promotion() != NoKind) {
    text += kPromotionLetters[move.promotion()];
  }
  return text;
}

std::vector<std::string> to_uci(Position position, std::span<const Move> line,
                                CastlingStyle style) {
  std::vector<std::string> texts;
  for (const Move move : line) {
    texts.push_back(to_uci(position, move, style));
    position.play(move);
  }
  return texts;
}

Move parse_uci(const Position& position, std::string_view text) {
  if (text == "0000") {
    return Move{};
  }
  const bool sized = text.size() == 4 || text.size() == 5;
  const auto from = sized ? parse_square(text) : std::nullopt;
  const auto to = sized ? parse_square(text.substr(2)) : std::nullopt;
  const std::size_t promotion =
      text.size() == 5
          ? kPromotionLetters.find(
                static_cast<char>(std::tolower(static_cast<unsigned char>(text[4]))), Knight)
          : 0;
  if (!from || !to || promotion == std::string_view::npos) {
    throw InputError(fmt::format(
        "bad move {}: expected two squares and perhaps a piece, as in e2e4 or a7a8q", quote(text)));
  }
  if (*from == position.king(position.mover()) && promotion == NoKind) {
    for (const Square rook :
         Squares(position.castling_rooks() & position.pieces(position.mover()))) {
      if (is_standard_castling(*from, rook) && castling_squares(*from, rook).king == *to) {
        return {*from, rook};
      }
    }
  }
  return {*from, *to, static_cast<Kind>(promotion)};
}

Move parse_legal_uci(const Position& position, std::string_view text) {
  const Move move = parse_uci(position, text);
  if (std::ranges::count(legal_moves(position), move, &FlaggedMove::move) == 0) {
    throw InputError(fmt::format("illegal move {} in {}", quote(text), to_fen(position)));
  }
  return move;
}

}  // namespace quadrille
