#include "study/puzzles.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "chess/move_generator.hpp"
#include "common/text.hpp"
#include "formats/san.hpp"
#include "quadrille/error.hpp"

namespace quadrille::study {
namespace {

void set_mate(std::string_view text, Puzzle& puzzle) {
  const auto moves = parse_integer<int>(text.substr(text.starts_with('#') ? 1 : 0));
  if (!moves || *moves == 0) {
    throw InputError(fmt::format("{} is not a number of moves to mate", quote(text)));
  }
  if (puzzle.mate.value_or(*moves) != *moves) {
    throw InputError("there are two different distances to mate");
  }
  puzzle.mate = moves;
}

/// Reads bm, am or dm. People part the operands with commas as well as spaces, and set a
/// move's marks apart from it.
void read_goal(const EpdOperation& operation, Puzzle& puzzle) {
  std::string operands = fmt::format("{}", fmt::join(operation.operands, " "));
  std::ranges::replace(operands, ',', ' ');
  std::vector<std::string_view> words = split_words(operands);
  std::erase_if(words, [](std::string_view word) {
    return word == "e.p." || word.find_first_not_of("+#!?") == std::string_view::npos;
  });
  if (words.empty()) {
    throw InputError(fmt::format("{} has nothing after it", operation.name));
  }
  for (const std::string_view word : words) {
    if (operation.name == "am") {
      puzzle.avoid.push_back(parse_san(puzzle.position, word));
    } else if (operation.name == "dm" || word.starts_with('#')) {
      set_mate(word, puzzle);
    } else {
      puzzle.best.push_back(parse_san(puzzle.position, word));
    }
  }
}

std::string alternatives(const Position& position, const std::vector<Move>& moves) {
  std::string text;
  for (const Move move : moves) {
    text += (text.empty() ? "" : " or ") + to_san(position, move);
  }
  return text;
}

}  // namespace

bool Puzzle::solved_by(Move move, Score score) const {
  const int found = mate_in_moves(score).value_or(0);
  const bool mates =
      !mate || (*mate > 0 ? found > 0 && found <= *mate : found < 0 && found >= *mate);
  return mates && (best.empty() || std::ranges::count(best, move) > 0) &&
         std::ranges::count(avoid, move) == 0;
}

std::string Puzzle::goal() const {
  std::vector<std::string> parts;
  if (!best.empty()) {
    parts.push_back(alternatives(position, best));
  }
  if (!avoid.empty()) {
    parts.push_back("not " + alternatives(position, avoid));
  }
  if (mate) {
    parts.push_back(fmt::format("mate in {}", *mate));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

Puzzle puzzle_of(const EpdRecord& record) {
  if (legal_moves(record.position).empty()) {
    throw InputError("there is nothing to solve: the side to move has no legal move");
  }
  Puzzle puzzle{.line = record.line, .id = record.id(), .position = record.position};
  for (const EpdOperation& operation : record.operations) {
    if (operation.name == "bm" || operation.name == "am" || operation.name == "dm") {
      read_goal(operation, puzzle);
    }
  }
  if (puzzle.best.empty() && puzzle.avoid.empty() && !puzzle.mate) {
    throw InputError("there is nothing to solve: the record has no bm, am or dm");
  }
  return puzzle;
}

}  // namespace quadrille::study
