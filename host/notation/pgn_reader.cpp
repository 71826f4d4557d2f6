#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>
#include <utility>

#include "notation/pgn.hpp"
#include "notation/pgn_lexer.hpp"
#include "notation/san.hpp"
#include "quadrille/error.hpp"
#include "quadrille/text.hpp"

namespace quadrille {
namespace {

constexpr int kMostProseLines = 10'000;

bool is_null_move(std::string_view word) {
  return word == "--" || word == "Z0" || word == "0000" || word == "@@@@";
}

/// Small letters and digits only, so that "Chess 960" equals "chess960".
std::string squeezed(std::string_view text) {
  std::string kept;
  for (const unsigned char letter : text) {
    if (std::isalnum(letter) != 0) {
      kept += static_cast<char>(std::tolower(letter));
    }
  }
  return kept;
}

bool is_chess960(std::string_view variant) {
  const std::string name = squeezed(variant);
  if (name == "chess960" || name == "960" || name == "frc" || name.starts_with("fischer")) {
    return true;
  }
  if (name.empty() || name == "standard" || name == "chess" || name == "normal" ||
      name == "classical" || name == "fromposition") {
    return false;
  }
  throw InputError(fmt::format("the variant {} is neither chess nor Chess960", quote(variant)));
}

bool is_first_move(std::string_view word) {
  try {
    parse_san(Position(), word);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

class GameReader {
 public:
  GameReader(const std::string& path, CastlingLetters letters, const Warn& warn)
      : lexer_(path), letters_(letters), warn_(warn) {}

  /// Empty at the end of the file.
  std::optional<PgnGame> next() {
    lexer_.start_game();
    game_ = {.comment = std::exchange(comment_for_next_game_, {})};
    skip_prose();
    if (at(PgnToken::End)) {
      return std::nullopt;
    }
    game_.line = lexer_.peek().line;
    read_tags();
    game_.moves = read_line(game_.start, 0, game_.comment);
    read_result();
    return std::move(game_);
  }

  /// Adds the file and `line` to an InputError from `action`.
  template <typename Action>
  auto at_line(int line, Action action) const {
    try {
      return action();
    } catch (const InputError& error) {
      refuse(line, error.what());
    }
  }

 private:
  [[noreturn]] void refuse(int line, std::string_view cause) const {
    throw InputError(lexer_.locate(line, cause));
  }

  bool at(PgnToken::Type type) { return lexer_.peek().type == type; }

  /// Skips titles and the like, up to a tag or the first move of a game without tags.
  void skip_prose() {
    for (int skipped = 0; !at(PgnToken::End) && !at(PgnToken::Tag);) {
      const PgnToken& token = lexer_.peek();
      const bool numbered = token.type == PgnToken::Number && token.text.ends_with('.');
      if (token.type == PgnToken::Comment) {
        append_comment(game_.comment, lexer_.take().text);
      } else if (numbered ? token.number == 1 : is_first_move(token.text)) {
        return;
      } else if (numbered && token.number > 1) {
        refuse(token.line, fmt::format("move {} is outside a game", token.number));
      } else if (skipped == kMostProseLines) {
        refuse(token.line, fmt::format("more than {} lines are outside a game", kMostProseLines));
      } else {
        if (skipped++ == 0) {
          warn_(lexer_.locate(token.line, fmt::format("text outside a game is skipped, from {}",
                                                      quote(token.text))));
        }
        lexer_.skip_line();
      }
    }
  }

  void read_tags() {
    std::set<std::string> names;
    std::optional<PgnToken> fen;
    CastlingLetters letters = letters_;
    while (at(PgnToken::Tag) || at(PgnToken::Comment)) {
      if (at(PgnToken::Comment)) {
        append_comment(game_.comment, lexer_.take().text);
        continue;
      }
      const std::string name = in_small_letters(lexer_.peek().text);
      if (!names.insert(name).second && (name == "event" || lexer_.peek().after_blank_line)) {
        break;  // this game has no moves, and the tag is the next one's
      }
      const PgnToken tag = lexer_.take();
      game_.tags.emplace_back(tag.text, tag.value);
      if (name == "fen" && !tag.value.empty()) {
        fen = tag;
      } else if (name == "variant" && at_line(tag.line, [&] { return is_chess960(tag.value); })) {
        letters = CastlingLetters::Outermost;
      }
    }
    if (fen) {
      const ParsedFen parsed = at_line(fen->line, [&] { return parse_fen(fen->value, letters); });
      for (const std::string& warning : parsed.warnings) {
        warn_(lexer_.locate(fen->line, warning));
      }
      game_.start = parsed.position;
    }
  }

  /// Whether the main line stops here. Its result may be missing, and so may the next game's tags.
  bool at_end_of_game(const Position& position) {
    const PgnToken& token = lexer_.peek();
    return at(PgnToken::End) || at(PgnToken::Tag) || at(PgnToken::Result) ||
           (at(PgnToken::Number) && token.text == "1." && token.starts_line &&
            position.fullmove_number() > 1 && game_.start == Position());
  }

  /// Stops before the token that ends the line. Comments before any move go to `opening_comment`.
  PgnLine read_line(Position position, int depth, std::string& opening_comment) {
    PgnLine line;
    Position before = position;
    std::string after_variation;
    const auto comment = [&]() -> std::string& {
      if (line.empty()) {
        return opening_comment;
      }
      return line.back().variations.empty() ? line.back().comment : after_variation;
    };
    while (depth == 0 ? !at_end_of_game(position)
                      : !at(PgnToken::Close) && !at(PgnToken::End) && !at(PgnToken::Tag)) {
      const PgnToken token = lexer_.take();
      if (token.type == PgnToken::Word) {
        const Move move = read_move(position, token, depth);
        line.push_back({.move = move, .comment_before = std::exchange(after_variation, {})});
        before = position;
        position = at_line(token.line, [&] { return after_move_or_pass(before, move); });
      } else if (token.type == PgnToken::Open) {
        if (line.empty()) {
          refuse(token.line, "a variation has no move to replace");
        }
        read_variation(before, depth + 1, token.line, line.back());
      } else if (token.type == PgnToken::Close) {
        refuse(token.line, "')' closes no variation");
      } else if (token.type == PgnToken::Nag && !line.empty()) {
        line.back().nags.push_back(token.number);
      } else if (token.type != PgnToken::Number) {
        append_comment(comment(), token.text);  // also a NAG or a result that has no place
      }
    }
    if (!line.empty()) {
      append_comment(line.back().comment, after_variation);
    }
    return line;
  }

  [[nodiscard]] Move read_move(const Position& position, const PgnToken& word, int depth) const {
    if (!is_null_move(word.text)) {
      return at_line(word.line, [&] { return parse_san(position, word.text); });
    }
    if (depth == 0) {
      refuse(word.line, "a null move is allowed only in a variation");
    }
    return Move{};
  }

  void read_variation(const Position& position, int depth, int opened_at, PgnMove& replaced) {
    if (depth > kDeepestVariation) {
      refuse(opened_at, fmt::format("variations are nested more than {} deep", kDeepestVariation));
    }
    std::string opening_comment;
    PgnLine variation = read_line(position, depth, opening_comment);
    if (lexer_.take().type != PgnToken::Close) {
      refuse(opened_at, "a variation is not closed");
    }
    if (variation.empty()) {
      append_comment(replaced.comment, opening_comment);
    } else {
      variation.front().comment_before = std::move(opening_comment);
      replaced.variations.push_back(std::move(variation));
    }
  }

  void read_result() {
    game_.result = read_pgn_result(game_.tag("Result").value_or("")).value_or("*");
    if (!at(PgnToken::Result)) {
      return;
    }
    const PgnToken ending = lexer_.take();
    if (game_.result == "*") {
      game_.result = ending.text;
    } else if (ending.text != "*" && ending.text != game_.result) {
      warn_(lexer_.locate(ending.line, fmt::format("the moves end in {}, but the tag's {} is kept",
                                                   ending.text, game_.result)));
    }

    // A comment after the result is this game's, unless it stands apart and another game follows.
    std::string& last_comment = game_.moves.empty() ? game_.comment : game_.moves.back().comment;
    while (at(PgnToken::Comment)) {
      const bool apart = lexer_.peek().after_blank_line || !comment_for_next_game_.empty();
      append_comment(apart ? comment_for_next_game_ : last_comment, lexer_.take().text);
    }
    if (at(PgnToken::End)) {
      append_comment(last_comment, std::exchange(comment_for_next_game_, {}));
    }
  }

  PgnLexer lexer_;
  CastlingLetters letters_;
  const Warn& warn_;
  PgnGame game_;
  std::string comment_for_next_game_;
};

}  // namespace

void read_pgn(const std::string& path, CastlingLetters letters, const Warn& warn,
              const std::function<void(PgnGame&)>& visit) {
  GameReader reader(path, letters, warn);
  bool any = false;
  while (auto game = reader.next()) {
    reader.at_line(game->line, [&] { visit(*game); });
    any = true;
  }
  if (!any) {
    throw InputError(fmt::format("{} holds no games", path));
  }
}

}  // namespace quadrille
