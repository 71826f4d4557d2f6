#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "files/line_reader.hpp"

namespace quadrille {

struct PgnToken {
  enum Type { End, Tag, Comment, Number, Word, Nag, Open, Close, Result };

  Type type = End;
  std::string text{};   ///< as written; a tag's name; a comment with single spaces
  std::string value{};  ///< of a tag
  std::string fault{};  ///< why a tag, a comment or a NAG cannot be read
  int number = 0;       ///< of a move or a NAG
  int line = 0;
  std::uint64_t end = 0;  ///< its offset in the file's text
  bool starts_line = false;
  bool after_blank_line = false;
};

/// "1/2-1/2" for "½–½", and so on. Empty if `text` is no result.
std::optional<std::string> read_pgn_result(std::string_view text);

/// Cuts a PGN file into tokens. Throws InputError, with the line, for a line or a game that is too
/// long.
class PgnLexer {
 public:
  explicit PgnLexer(LineReader& reader);

  const PgnToken& peek();
  PgnToken take();
  /// The token last taken, without its text.
  [[nodiscard]] const PgnToken& previous() const { return previous_; }

  /// Whether the line, from the word last peeked at, is moves and not a title.
  [[nodiscard]] bool line_holds_moves() const;
  /// Drops the token last peeked at and the rest of its line.
  void skip_line();
  /// The text from the last game's end to `end`, where the next game starts.
  std::string end_game(std::uint64_t end);

  [[nodiscard]] std::string locate(int line, std::string_view message) const {
    return reader_.locate(line, message);
  }

 private:
  bool next_line();
  [[nodiscard]] std::uint64_t offset() const { return dropped_ + (rest_.data() - text_.data()); }
  void consume(std::size_t bytes);
  void scan();
  void scan_tag();
  void scan_comment();
  std::optional<std::size_t> lines_before_next_game();
  void scan_word();
  void scan_nag();
  void emit(PgnToken token);

  LineReader& reader_;
  std::string text_;           ///< from about the game's start to the end of the latest line
  std::uint64_t dropped_ = 0;  ///< the bytes before it
  std::uint64_t game_start_ = 0;
  std::string_view rest_ = text_;  ///< of that line
  std::string_view from_last_word_;
  std::deque<PgnToken> ready_;
  PgnToken previous_;
  bool starts_line_ = true;
  bool after_blank_line_ = false;
};

}  // namespace quadrille
