#include "formats/san.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "chess/move_generator.hpp"
#include "chess/uci_move.hpp"
#include "common/text.hpp"
#include "quadrille/error.hpp"
#include "quadrille/fen.hpp"

namespace quadrille {
namespace {

constexpr std::string_view kLetters = " PNBRQK";
constexpr std::string_view kSmallLetters = " pnbrqk";
constexpr std::string_view kFiles = "abcdefgh";
constexpr std::string_view kRanks = "12345678";
constexpr std::array<std::string_view, 12> kFigurines = {"♙", "♟", "♘", "♞", "♗", "♝",
                                                         "♖", "♜", "♕", "♛", "♔", "♚"};

/// What a written move says about the move meant.
struct Pattern {
  enum class Castling { No, Short, Long };

  Castling castling = Castling::No;
  Kind kind = NoKind;  ///< NoKind for any piece
  Bitboard from = ~Bitboard{0};
  Square to = kNoSquare;
  Kind promotion = NoKind;  ///< NoKind if it was left out
};

/// Leaves letters and digits: the rest of a move tells nothing that the position does not.
std::string essence_of(std::string_view text) {
  text = text.substr(0, text.find_last_not_of("!?+# ") + 1);
  for (const std::string_view suffix : {"e.p.", "e.p", "ep"}) {
    text.remove_suffix(text.ends_with(suffix) ? suffix.size() : 0);
  }
  text = text.substr(0, text.find_last_not_of("+# ") + 1);
  std::string essence(text);
  for (std::size_t index = 0; index < kFigurines.size(); ++index) {
    if (const std::size_t at = essence.find(kFigurines[index]); at != std::string::npos) {
      essence.replace(at, kFigurines[index].size(), 1, kLetters[Pawn + index / 2]);
    }
  }
  std::erase_if(essence, [](char letter) {
    return std::string_view("xX:-=/()").find(letter) != std::string_view::npos;
  });
  return essence;
}

/// Removes the last letter if it is one of `letters`, and returns its place among them.
std::optional<int> take_last(std::string_view& text, std::string_view letters) {
  const std::size_t index = text.empty() ? std::string_view::npos : letters.find(text.back());
  if (index == std::string_view::npos || text.back() == ' ') {
    return std::nullopt;
  }
  text.remove_suffix(1);
  return static_cast<int>(index);
}

Kind take_kind(std::string_view& text) {
  const auto capital = take_last(text, kLetters);
  return static_cast<Kind>(capital ? *capital : take_last(text, kSmallLetters).value_or(NoKind));
}

std::optional<Pattern> read_pattern(std::string_view written) {
  const std::string essence = essence_of(written);
  std::string_view text = essence;
  if ((text.size() == 2 || text.size() == 3) &&
      text.find_first_not_of("Oo0") == std::string_view::npos) {
    return Pattern{.castling =
                       text.size() == 2 ? Pattern::Castling::Short : Pattern::Castling::Long};
  }
  Pattern pattern{.promotion = take_kind(text)};
  const auto to_rank = take_last(text, kRanks);
  const auto to_file = take_last(text, kFiles);
  const auto from_rank = take_last(text, kRanks);
  auto from_file = take_last(text, kFiles);
  pattern.kind = take_kind(text);
  if (!to_rank || !to_file || !text.empty()) {
    return std::nullopt;
  }
  if (pattern.kind == NoKind && !(from_file && from_rank)) {
    pattern.kind = Pawn;
    from_file = from_file.value_or(*to_file);
  }
  pattern.to = square_at(*to_file, *to_rank);
  pattern.from &= from_file ? kFileA << *from_file : pattern.from;
  pattern.from &= from_rank ? rank_squares(White, *from_rank) : pattern.from;
  return pattern;
}

bool fits(const Position& position, Move move, const Pattern& pattern) {
  if (pattern.castling != Pattern::Castling::No) {
    return position.is_castling(move) &&
           (move.to() > move.from()) == (pattern.castling == Pattern::Castling::Short);
  }
  if (!contains(pattern.from, move.from()) ||
      (pattern.kind != NoKind && pattern.kind != position.kind_at(move.from())) ||
      (pattern.promotion != NoKind && pattern.promotion != move.promotion())) {
    return false;
  }
  if (!position.is_castling(move)) {
    return move.to() == pattern.to;
  }
  return !several(pattern.from) &&
         parse_uci(position, square_name(move.from()) + square_name(pattern.to)) == move;
}

std::vector<Move> moves_that_fit(const Position& position, const std::optional<Pattern>& pattern) {
  std::vector<Move> found;
  for (const FlaggedMove legal : legal_moves(position)) {
    if (pattern && fits(position, legal.move(), *pattern)) {
      found.push_back(legal.move());
    }
  }
  return found;
}

/// As much of the piece's square as tells it from the others that could make the move.
std::string origin_of(const Position& position, Move move) {
  const Pattern rivalry{
      .kind = position.kind_at(move.from()), .from = ~bit(move.from()), .to = move.to()};
  Bitboard rivals = 0;
  for (const Move rival : moves_that_fit(position, rivalry)) {
    rivals |= bit(rival.from());
  }
  std::string name = square_name(move.from());
  if ((rivals & kFileA << file_of(move.from())) == 0) {
    return name.substr(0, rivals == 0 ? 0 : 1);
  }
  return name.substr((rivals & rank_squares(White, rank_of(move.from()))) == 0 ? 1 : 0);
}

std::string without_check_sign(const Position& position, Move move) {
  if (position.is_castling(move)) {
    return move.to() > move.from() ? "O-O" : "O-O-O";
  }
  const std::string to = square_name(move.to());
  if (const Kind kind = position.kind_at(move.from()); kind != Pawn) {
    return fmt::format("{}{}{}{}", kLetters[kind], origin_of(position, move),
                       position.kind_at(move.to()) == NoKind ? "" : "x", to);
  }
  const int file = file_of(move.from());
  const std::string step = file == file_of(move.to()) ? to : fmt::format("{}x{}", kFiles[file], to);
  return move.promotion() == NoKind ? step : fmt::format("{}={}", step, kLetters[move.promotion()]);
}

}  // namespace

std::string to_san(const Position& position, Move move) {
  if (!move) {
    return "--";
  }
  std::string text = without_check_sign(position, move);
  if (const Position next = position.after(move); next.checkers() != 0) {
    text += legal_moves(next).empty() ? '#' : '+';
  }
  return text;
}

std::string move_number(const Position& position) {
  return fmt::format("{}{}", position.fullmove_number(), position.mover() == White ? "." : "...");
}

std::string to_numbered_san(Position position, std::span<const Move> line) {
  std::vector<std::string> words;
  for (const Move move : line) {
    if (words.empty() || position.mover() == White) {
      words.push_back(move_number(position));
    }
    words.push_back(to_san(position, move));
    position.play(move);
  }
  return fmt::format("{}", fmt::join(words, " "));
}

Move parse_san(const Position& position, std::string_view text) {
  const auto pattern = read_pattern(text);
  if (!pattern) {
    throw InputError(
        fmt::format("unreadable move {}: expected one like Nf3, exd5, e8=Q or O-O", quote(text)));
  }
  std::vector<Move> found = moves_that_fit(position, pattern);
  // Nobody writes a pawn's step as bb5.
  if (text.starts_with('b') && (found.empty() || essence_of(text).starts_with("bb"))) {
    const auto by_bishop =
        moves_that_fit(position, read_pattern(fmt::format("B{}", text.substr(1))));
    found = by_bishop.empty() ? found : by_bishop;
  }
  if (found.empty()) {
    throw InputError(fmt::format("illegal move {} in {}", quote(text), to_fen(position)));
  }
  if (found.size() > 1) {
    std::vector<std::string> choices;
    choices.reserve(found.size());
    for (const Move move : found) {
      choices.push_back(to_san(position, move));
    }
    std::ranges::sort(choices);
    throw InputError(
        fmt::format("ambiguous move {}: it could be {}", quote(text), fmt::join(choices, " or ")));
  }
  return found.front();
}

bool looks_like_move(std::string_view text) { return read_pattern(text).has_value(); }

}  // namespace quadrille
