// Portable Game Notation: games with their tags, comments and variations.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "notation/line_reader.hpp"
#include "quadrille/fen.hpp"

namespace quadrille {

inline constexpr std::size_t kLongestPgnLine = 1U << 20U;  ///< bytes
inline constexpr std::size_t kLargestPgnGame = 1U << 22U;  ///< bytes
inline constexpr int kDeepestVariation = 128;

struct PgnMove;
using PgnLine = std::vector<PgnMove>;

struct PgnMove {
  Move move{};  ///< legal; in a variation, no move stands for a pass
  std::string comment{};
  std::string comment_before{};
  std::vector<int> nags{};            ///< numeric annotation glyphs: 1 is !, 2 is ?, and so on
  std::vector<PgnLine> variations{};  ///< each starts with a move to play instead of this one
};

struct PgnGame {
  std::vector<std::pair<std::string, std::string>> tags{};
  Position start{};
  PgnLine moves{};
  std::string result = "*";  ///< or "1-0", "0-1" or "1/2-1/2"
  int line = 0;              ///< where the game starts in its file
  std::string comment{};     ///< before the first move

  /// Names match in either case.
  [[nodiscard]] std::optional<std::string> tag(std::string_view name) const;
  /// Replaces the tag, or adds it at the end.
  void set_tag(std::string_view name, std::string value);
};

/// Calls `visit` for each game, and holds only one at a time. Warnings, and any InputError from the
/// file or from `visit`, name the file and the line. A file with no game is an error.
void read_pgn(const std::string& path, CastlingLetters letters, const Warn& warn,
              const std::function<void(PgnGame&)>& visit);

/// Export format, ending in a blank line. The seven standard tags come first; Result, SetUp, FEN
/// and Variant follow from `result` and `start`. A closing brace in a comment becomes a bracket.
std::string to_pgn(const PgnGame& game);

/// Whether it has a castling right that standard chess lacks.
bool needs_chess960(const Position& start);

/// Like Position::after, but no move passes the turn. Throws InputError for a pass in check.
Position after_move_or_pass(const Position& position, Move move);

/// For the Date tag.
std::string pgn_today();

/// Joins comments with a space.
void append_comment(std::string& comment, std::string_view more);

/// Whether `text` is one of the four results.
bool is_pgn_result(std::string_view text);

}  // namespace quadrille
