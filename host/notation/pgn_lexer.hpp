#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "notation/line_reader.hpp"

namespace quadrille {

struct PgnToken {
  enum Type { End, Tag, Comment, Number, Word, Nag, Open, Close, Result };

  Type type = End;
  std::string text{};   ///< as written; a tag's name; a comment with single spaces
  std::string value{};  ///< of a tag
  int number = 0;       ///< of a move or a NAG
  int line = 0;
  bool starts_line = false;
  bool after_blank_line = false;
};

/// "1/2-1/2" for "½–½", and so on. Empty if `text` is no result.
std::optional<std::string> read_pgn_result(std::string_view text);

/// Cuts a PGN file into tokens. Throws InputError, with the line, for a broken tag or comment, and
/// for a line or a game that is too long.
class PgnLexer {
 public:
  explicit PgnLexer(const std::string& path);

  const PgnToken& peek();
  PgnToken take();
  /// Drops the token last peeked at and the rest of its line.
  void skip_line();
  /// Text from here on counts towards the size of a new game.
  void start_game() { game_size_ = 0; }

  [[nodiscard]] std::string locate(int line, std::string_view message) const {
    return reader_.locate(line, message);
  }

 private:
  bool next_line();
  void consume(std::size_t bytes);
  void scan();
  void scan_tag();
  void scan_comment();
  void scan_word();
  void scan_nag();
  void emit(PgnToken token);

  LineReader reader_;
  std::string line_;
  std::string_view rest_;
  std::deque<PgnToken> ready_;
  std::size_t game_size_ = 0;
  bool starts_line_ = true;
  bool after_blank_line_ = false;
};

}  // namespace quadrille
