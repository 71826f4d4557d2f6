#include "quadrille/fen.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/text.hpp"
#include "quadrille/error.hpp"

namespace quadrille {
namespace {

constexpr std::string_view kPieceLetters = " pnbrqk";
constexpr int kLargestCounter = 1'000'000;

bool is_upper(char letter) { return letter >= 'A' && letter <= 'Z'; }
char lower(char letter) { return is_upper(letter) ? static_cast<char>(letter + 32) : letter; }
char in_case_of(Color color, char lower_case) {
  return color == White ? static_cast<char>(lower_case - 32) : lower_case;
}

void read_rank(std::string_view text, int rank, Setup& setup) {
  int file = 0;
  for (const char letter : text) {
    if (letter >= '1' && letter <= '8') {
      file += letter - '0';
      continue;
    }
    const std::size_t kind = kPieceLetters.find(lower(letter), Pawn);
    if (kind == std::string_view::npos) {
      throw InputError(fmt::format("{} on rank {} is not a piece", quote({&letter, 1}), rank + 1));
    }
    if (file < 8) {
      setup.kinds[square_at(file, rank)] = static_cast<Kind>(kind);
      setup.black |= is_upper(letter) ? 0 : bit(square_at(file, rank));
    }
    ++file;
  }
  if (file != 8) {
    throw InputError(fmt::format("rank {} has {} squares, not 8", rank + 1, file));
  }
}

void read_board(std::string_view text, Setup& setup) {
  if (const auto ranks = std::ranges::count(text, '/') + 1; ranks != 8) {
    throw InputError(fmt::format("the board has {} ranks, not 8", ranks));
  }
  for (int rank = 7; rank >= 0; --rank) {
    const std::size_t slash = text.find('/');
    read_rank(text.substr(0, slash), rank, setup);
    text.remove_prefix(slash + 1);
  }
  for (const Color color : {White, Black}) {
    if (const int pawns = std::popcount(setup.pieces(color, Pawn)); pawns > 8) {
      throw InputError(fmt::format("{} has {} pawns", color_name(color), pawns));
    }
  }
}

/// The rook that a castling letter names, or nothing if it or its king is not at home.
Bitboard castling_rook(const Setup& setup, Color color, char letter, CastlingLetters letters) {
  const Bitboard home = rank_squares(color, 0);
  const Bitboard king = setup.pieces(color, King) & home;
  Bitboard rooks = king == 0 ? 0 : setup.pieces(color, Rook) & home;
  if (letter != 'k' && letter != 'q') {
    return rooks & (kFileA << (letter - 'a'));
  }
  if (letters == CastlingLetters::Standard) {
    rooks &= (king & (kFileA << 4U)) != 0 ? kFileA | kFileH : 0;
  }
  rooks &= letter == 'q' ? king - 1 : ~(king - 1);
  return rooks == 0 ? 0 : bit(letter == 'q' ? lowest(rooks) : highest(rooks));
}

void read_castling(std::string_view text, CastlingLetters letters, Setup& setup,
                   std::vector<std::string>& warnings) {
  if (text == "-") {
    return;
  }
  if (text.size() > 4 || text.find_first_not_of("KQkqABCDEFGHabcdefgh") != std::string_view::npos) {
    throw InputError(fmt::format(
        "the castling rights are {}, not '-' or up to four of KQkq or file letters", quote(text)));
  }
  for (const char letter : text) {
    const Color color = is_upper(letter) ? White : Black;
    const Bitboard rook = castling_rook(setup, color, lower(letter), letters);
    if (rook == 0) {
      warnings.push_back(
          fmt::format("castling right {} is dropped: its king or rook is not at home", letter));
    } else if (letters == CastlingLetters::Guarded &&
               rook != castling_rook(setup, color, lower(letter), CastlingLetters::Standard)) {
      warnings.push_back(fmt::format(
          "castling right {} is read as Chess960: its king or rook is off its standard square",
          letter));
    }
    setup.castling_rooks |= rook;
  }
}

void read_en_passant(std::string_view text, Setup& setup, std::vector<std::string>& warnings) {
  if (text == "-") {
    return;
  }
  const char rank = setup.mover == White ? '6' : '3';
  if (text.size() != 2 || text[0] < 'a' || text[0] > 'h' || text[1] != rank) {
    throw InputError(fmt::format("the en passant square is {}, not '-' or a square on rank {}",
                                 quote(text), rank));
  }
  setup.en_passant = square_at(text[0] - 'a', rank - '1');
  if (!setup.en_passant_fits()) {
    warnings.push_back(
        fmt::format("en passant square {} is dropped: no pawn has just crossed it", text));
    setup.en_passant = kNoSquare;
  }
}

int read_counter(std::string_view text, std::string_view name) {
  const auto value = parse_integer<int>(text);
  if (!value || *value < 0 || *value > kLargestCounter) {
    throw InputError(
        fmt::format("the {} is {}, not a number from 0 to {}", name, quote(text), kLargestCounter));
  }
  return *value;
}

ParsedFen read_fields(const std::vector<std::string_view>& fields, CastlingLetters letters) {
  if (fields.size() < 4 || fields.size() > 6) {
    throw InputError(fmt::format(
        "expected 4 to 6 fields (board, side, castling, en passant, two counters), found {}",
        fields.size()));
  }
  Setup setup;
  std::vector<std::string> warnings;
  read_board(fields[0], setup);
  if (fields[1] != "w" && fields[1] != "b") {
    throw InputError(fmt::format("the side to move is {}, not 'w' or 'b'", quote(fields[1])));
  }
  setup.mover = fields[1] == "w" ? White : Black;
  read_castling(fields[2], letters, setup, warnings);
  read_en_passant(fields[3], setup, warnings);
  if (fields.size() > 4) {
    setup.halfmove_clock = read_counter(fields[4], "halfmove clock");
  }
  if (fields.size() > 5) {
    setup.fullmove_number = std::max(1, read_counter(fields[5], "move number"));
  }
  return {Position(setup), std::move(warnings)};
}

std::string board_field(const Position& position) {
  std::string text;
  for (Square index = 0; index < 64; ++index) {
    const Square square = relative(Black, index);
    if (index > 0 && file_of(square) == 0) {
      text += '/';
    }
    if (const Kind kind = position.kind_at(square); kind != NoKind) {
      text += in_case_of(position.color_at(square), kPieceLetters[kind]);
    } else if (!text.empty() && text.back() >= '1' && text.back() <= '7') {
      ++text.back();
    } else {
      text += '1';
    }
  }
  return text;
}

std::string castling_field(const Position& position) {
  std::string text;
  for (const Color color : {White, Black}) {
    const Bitboard home_rooks = position.pieces(color, Rook) & rank_squares(color, 0);
    for (Bitboard left = position.castling_rooks() & home_rooks; left != 0;) {
      const Square rook = highest(left);
      left ^= bit(rook);
      const bool h_side = rook > position.king(color);
      const bool outermost = rook == (h_side ? highest(home_rooks) : lowest(home_rooks));
      const char side = h_side ? 'k' : 'q';
      text += in_case_of(color, outermost ? side : square_name(rook)[0]);
    }
  }
  return text.empty() ? "-" : text;
}

}  // namespace

ParsedFen parse_fen(std::string_view fen, CastlingLetters letters) {
  try {
    return read_fields(split_words(fen), letters);
  } catch (const InputError& error) {
    throw InputError(fmt::format("bad FEN {}: {}", quote(fen), error.what()));
  }
}

std::string to_fen(const Position& position) {
  return fmt::format("{} {} {} {} {} {}", board_field(position),
                     position.mover() == White ? 'w' : 'b', castling_field(position),
                     position.en_passant() == kNoSquare ? "-" : square_name(position.en_passant()),
                     position.halfmove_clock(), position.fullmove_number());
}

}  // namespace quadrille
