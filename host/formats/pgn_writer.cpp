#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "common/text.hpp"
#include "formats/pgn.hpp"
#include "formats/pgn_lexer.hpp"
#include "formats/san.hpp"
#include "text/escape.hpp"

namespace quadrille {
namespace {

constexpr std::size_t kWidth = 79;
constexpr std::array<std::string_view, 7> kRoster = {"Event", "Site",  "Date",  "Round",
                                                     "White", "Black", "Result"};

/// Pieces of movetext. A line may break between them, but not inside one.
using Chunks = std::vector<std::string>;

std::string tag_line(std::string name, const std::string& value) {
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; }, '_');
  const std::string text = pgn_text(value);
  const bool in_code_page = !is_utf8(text);
  std::string escaped;
  for (std::size_t at = 0; at < text.size(); ++at) {
    // In Shift-JIS, GBK and Big5, the second byte of a letter may be that of a backslash.
    const bool half_a_letter = in_code_page && at > 0 && (text[at - 1] & 0x80) != 0 &&
                               text[at + 1] != '"' && text[at + 1] != '\\';
    if (text[at] == '"' || (text[at] == '\\' && !half_a_letter)) {
      escaped += '\\';
    }
    escaped += text[at];
  }
  return fmt::format("[{} \"{}\"]\n", name, escaped);
}

std::string tag_section(const PgnGame& game) {
  PgnGame header;
  for (const std::string_view name : kRoster) {
    header.set_tag(name, game.tag(name).value_or(name == "Date" ? "????.??.??" : "?"));
  }
  // A tag such as "+/-", for a forfeit, says more than "*" does.
  if (const auto stated = game.tag("Result");
      game.result != "*" || !stated || read_pgn_result(pgn_text(*stated))) {
    header.set_tag("Result", game.result);
  }
  const PgnGame roster = header;
  for (const auto& tag : game.tags) {
    // A game has one start, however many tags gave it.
    const bool of_start =
        same_ignoring_case(tag.first, "FEN") || same_ignoring_case(tag.first, "SetUp");
    if (!(of_start ? header : roster).tag(tag.first)) {
      header.tags.push_back(tag);
    }
  }
  if (needs_chess960(game.start) && !game.tag("Variant")) {
    header.set_tag("Variant", "Chess960");
  }
  if (game.start != Position() || game.tag("FEN")) {
    header.set_tag("SetUp", "1");
    header.set_tag("FEN", to_fen(game.start));
  }
  std::stable_sort(header.tags.begin() + kRoster.size(), header.tags.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  std::string text;
  for (const auto& [name, value] : header.tags) {
    text += tag_line(name, value);
  }
  return text;
}

void add_comment(const std::string& comment, Chunks& chunks) {
  std::string text = pgn_text(comment);
  std::ranges::replace(text, '}', ')');
  bool opened = false;
  bool in_command = false;
  for (const std::string_view word : split_words(text)) {
    // At the start of a line, other readers would take % for an escape, [ for a tag and
    // 1. for another game.
    if (!std::exchange(opened, true)) {
      chunks.push_back(fmt::format("{{{}", word));
    } else if (in_command || word.starts_with('%') || word.starts_with('[') ||
               word.starts_with("1.")) {
      append_comment(chunks.back(), word);
    } else {
      chunks.emplace_back(word);
    }
    in_command = word.starts_with("[%") && !word.ends_with(']');
  }
  if (opened) {
    chunks.back() += '}';
  }
}

void add_line(Position position, const PgnLine& line, Chunks& chunks) {
  std::size_t size_after_move = 0;
  for (const PgnMove& entry : line) {
    add_comment(entry.comment_before, chunks);
    const bool interrupted = size_after_move == 0 || chunks.size() != size_after_move;
    chunks.push_back(position.mover() == White || interrupted ? move_number(position) : "");
    append_comment(chunks.back(), to_san(position, entry.move));
    for (const int nag : entry.nags) {
      chunks.push_back(fmt::format("${}", nag));
    }
    size_after_move = chunks.size();
    add_comment(entry.comment, chunks);
    for (const PgnLine& variation : entry.variations) {
      const std::size_t first = chunks.size();
      add_line(position, variation, chunks);
      if (first < chunks.size()) {
        chunks[first].insert(0, 1, '(');
        chunks.back() += ')';
      }
    }
    position = after_move_or_null(position, entry.move);
  }
}

std::string wrapped(const Chunks& chunks) {
  std::string text;
  std::size_t line_start = 0;
  for (const std::string& chunk : chunks) {
    if (!text.empty()) {
      const bool fits = text.size() - line_start + 1 + chunk.size() <= kWidth;
      text += fits ? ' ' : '\n';
      line_start = fits ? line_start : text.size();
    }
    text += chunk;
  }
  return text;
}

}  // namespace

bool needs_chess960(const Position& start) {
  return !parse_fen(to_fen(start), CastlingLetters::Guarded).warnings.empty();
}

std::string to_pgn(const PgnGame& game) {
  Chunks chunks;
  add_comment(game.comment, chunks);
  add_line(game.start, game.moves, chunks);
  chunks.push_back(game.result);
  return fmt::format("{}\n{}\n\n", tag_section(game), wrapped(chunks));
}

}  // namespace quadrille
