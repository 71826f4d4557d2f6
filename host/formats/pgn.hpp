// Portable Game Notation: games with their tags, comments and variations.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "files/line_reader.hpp"
#include "quadrille/fen.hpp"

namespace quadrille {

inline constexpr std::size_t kLongestPgnLine = LineReader::kLongestAllowed;
inline constexpr std::size_t kLargestPgnGame = 1U << 22U;  ///< bytes
inline constexpr int kDeepestVariation = 128;

struct PgnMove;
using PgnLine = std::vector<PgnMove>;

struct PgnMove {
  Move move{};  ///< legal; no move stands for a null move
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
  std::string source{};      ///< as it stands in its file

  /// Names match in either case.
  [[nodiscard]] std::optional<std::string> tag(std::string_view name) const;
  /// Replaces the tag, or adds it at the end.
  void set_tag(std::string_view name, std::string value);
};

/// A game that cannot be read, or that is of a variant.
struct SkippedGame {
  int line = 0;  ///< where it starts
  std::string source;
  std::string cause;  ///< with the file and the line
  bool variant = false;
};

/// Calls `visit` or `skip` for each game, and holds only one at a time. Warnings name the file and
/// the line. Throws InputError for a file that has no game, or that passes a limit of size.
void read_pgn(LineReader& text, CastlingLetters letters, const Warn& warn,
              const std::function<void(PgnGame&)>& visit,
              const std::function<void(const SkippedGame&)>& skip);

/// For `skip`, where every game must be good: throws InputError.
[[noreturn]] void refuse_game(const SkippedGame& game);

/// Export format, ending in a blank line. Result, SetUp, FEN and Variant follow from `result` and
/// `start`. A closing brace in a comment becomes a bracket.
std::string to_pgn(const PgnGame& game);

/// Whether it has a castling right that standard chess lacks.
bool needs_chess960(const Position& start);

/// Like Position::after, but no move is a null move. Throws InputError for one in check.
Position after_move_or_null(const Position& position, Move move);

/// For the Date tag.
std::string pgn_today();

/// Joins comments with a space.
void append_comment(std::string& comment, std::string_view more);

/// Whether `text` is one of the four results.
bool is_pgn_result(std::string_view text);

}  // namespace quadrille
