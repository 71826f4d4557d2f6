#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>
#include <utility>
#include <variant>

#include "common/text.hpp"
#include "formats/pgn.hpp"
#include "formats/pgn_lexer.hpp"
#include "formats/san.hpp"
#include "quadrille/error.hpp"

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

enum class Variant { Standard, Chess960, Other };

Variant variant_named(std::string_view text) {
  const std::string name = squeezed(text);
  if (name == "chess960" || name == "960" || name == "frc" || name.starts_with("fischer")) {
    return Variant::Chess960;
  }
  return name.empty() || name == "standard" || name == "chess" || name == "normal" ||
                 name == "classical" || name == "fromposition"
             ? Variant::Standard
             : Variant::Other;
}

bool is_first_move(std::string_view word) {
  try {
    parse_san(Position(), word);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

/// Spoils one game. Any other InputError ends the file.
struct GameFault : InputError {
  explicit GameFault(const std::string& cause, bool of_variant = false)
      : InputError(cause), variant(of_variant) {}
  bool variant;
};

class GameReader {
 public:
  GameReader(LineReader& text, CastlingLetters letters, const Warn& warn)
      : lexer_(text), letters_(letters), warn_(warn) {}

  /// Empty at the end of the file.
  std::optional<std::variant<PgnGame, SkippedGame>> next() {
    game_ = {.comment = std::exchange(comment_for_next_game_, {})};
    progress_ = {};
    skip_prose();
    if (at(PgnToken::End)) {
      return std::nullopt;
    }
    game_.line = lexer_.peek().line;
    try {
      read_tags();
      game_.moves = read_line(game_.start, 0, game_.comment);
      read_result();
    } catch (const GameFault& fault) {
      skip_rest_of_game();
      return SkippedGame{game_.line, end_game(), fault.what(), fault.variant};
    }
    game_.source = end_game();
    return std::move(game_);
  }

 private:
  [[noreturn]] void refuse(int line, std::string_view cause) const {
    throw GameFault(lexer_.locate(line, cause));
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

  bool at(PgnToken::Type type) { return lexer_.peek().type == type; }
  bool at_comment() { return at(PgnToken::Comment) && lexer_.peek().fault.empty(); }

  /// Skips titles and the like, up to a tag or the moves of a game without tags.
  void skip_prose() {
    for (int skipped = 0; !at(PgnToken::End) && !at(PgnToken::Tag);) {
      const PgnToken& token = lexer_.peek();
      if (at_comment()) {
        append_comment(game_.comment, lexer_.take().text);
      } else if (at(PgnToken::Comment) || at_moves()) {
        return;
      } else if (skipped == kMostProseLines) {
        throw InputError(lexer_.locate(
            token.line, fmt::format("more than {} lines are outside a game", kMostProseLines)));
      } else {
        if (skipped++ == 0) {
          warn_(lexer_.locate(token.line, fmt::format("text outside a game is skipped, from {}",
                                                      quote(token.text))));
        }
        lexer_.skip_line();
      }
    }
  }

  /// A number with no dot may be a year, or a page's.
  bool at_moves() {
    const PgnToken& token = lexer_.peek();
    const bool could_be = token.type == PgnToken::Number
                              ? token.number == 1 || (token.number > 1 && token.text.ends_with('.'))
                              : token.type == PgnToken::Word && is_first_move(token.text);
    return could_be && token.fault.empty() && lexer_.line_holds_moves();
  }

  /// Takes every tag before it looks at any, so that a fault leaves none for the next game.
  std::vector<PgnToken> take_tags() {
    std::vector<PgnToken> tags;
    std::set<std::string> names;
    while (at(PgnToken::Tag) || at_comment()) {
      if (at_comment()) {
        append_comment(game_.comment, lexer_.take().text);
        continue;
      }
      const std::string name = in_small_letters(lexer_.peek().text);
      if (!names.insert(name).second && (name == "event" || lexer_.peek().after_blank_line)) {
        break;  // this game has no moves, and the tag is the next one's
      }
      tags.push_back(lexer_.take());
    }
    return tags;
  }

  void read_tags() {
    if (at(PgnToken::Number) && lexer_.peek().number > 1) {
      refuse(game_.line, fmt::format("move {} is outside a game", lexer_.peek().number));
    }
    std::optional<PgnToken> fen;
    CastlingLetters letters = letters_;
    for (const PgnToken& tag : take_tags()) {
      if (!tag.fault.empty()) {
        refuse(tag.line, tag.fault);
      }
      game_.tags.emplace_back(tag.text, tag.value);
      const Variant variant =
          same_ignoring_case(tag.text, "Variant") ? variant_named(tag.value) : Variant::Standard;
      if (variant == Variant::Other) {
        const std::string cause =
            fmt::format("the variant {} is neither chess nor Chess960", quote(tag.value));
        throw GameFault(lexer_.locate(tag.line, cause), true);
      }
      letters = variant == Variant::Chess960 ? CastlingLetters::Outermost : letters;
      if (same_ignoring_case(tag.text, "FEN") && !tag.value.empty()) {
        if (fen && fen->value != tag.value) {
          warn_(
              lexer_.locate(tag.line, fmt::format("this FEN tag replaces {}", quote(fen->value))));
        }
        fen = tag;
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

  bool at_first_number() {
    const PgnToken& token = lexer_.peek();
    return at(PgnToken::Number) && token.starts_line && (token.text == "1." || token.text == "1");
  }

  /// Whether the game is over even if a variation is open.
  bool at_next_game() {
    const PgnToken& previous = lexer_.previous();
    const bool ended = previous.type == PgnToken::Result ||
                       (previous.type == PgnToken::Comment && !previous.fault.empty());
    return at(PgnToken::End) || at(PgnToken::Tag) ||
           (progress_.begun && ended && at_first_number());
  }

  /// Whether the main line stops here. Its result may be missing, and so may the next game's tags.
  bool at_end_of_game(const Position& position) {
    return at_next_game() || at(PgnToken::Result) ||
           (at_first_number() && position.fullmove_number() > 1 && game_.start == Position());
  }

  PgnToken take_movetext() {
    PgnToken token = lexer_.take();
    progress_.begun = true;
    progress_.moved = progress_.moved || token.type == PgnToken::Word;
    progress_.numbered = progress_.numbered || token.type == PgnToken::Number;
    progress_.depth +=
        (token.type == PgnToken::Open ? 1 : 0) - (token.type == PgnToken::Close ? 1 : 0);
    return token;
  }

  void skip_rest_of_game() {
    const auto starts_again = [this] {
      return progress_.moved && progress_.depth <= 0 && at_first_number();
    };
    while (!at_next_game() && !starts_again()) {
      if (take_movetext().type == PgnToken::Result && progress_.depth <= 0) {
        return;
      }
    }
  }

  /// Whether the token just taken is a result that PGN lacks, such as 0-0 or +/- for a forfeit.
  /// Comments that follow it go to `comment`.
  bool is_forfeit(const PgnToken& token, bool after_number, const Position& position,
                  std::string& comment) {
    const auto dashed = [](std::string text) {
      std::ranges::replace(text, ':', '-');
      return text;
    };
    const bool stated = dashed(token.text) == dashed(game_.tag("Result").value_or(""));
    // Where moves have numbers, White cannot castle without one.
    const bool unnumbered =
        dashed(token.text) == "0-0" && position.mover() == White && progress_.numbered;
    if (token.type == PgnToken::Comment || after_number || !(stated || unnumbered)) {
      return false;
    }
    while (at_comment()) {
      append_comment(comment, take_movetext().text);
    }
    if (at(PgnToken::Result) || !at_end_of_game(position)) {
      return false;
    }
    if (game_.tag("Result").value_or("*") == "*") {
      game_.set_tag("Result", token.text);
    } else if (!stated) {
      warn_(lexer_.locate(token.line, fmt::format("the moves end in {}, but the tag's {} is kept",
                                                  token.text, *game_.tag("Result"))));
    }
    return true;
  }

  /// A lost brace makes one comment of two, and of the moves between them.
  void check_for_lost_brace(const PgnToken& token, const Position& position) {
    if (token.type == PgnToken::Comment && token.text.find('{') != std::string::npos) {
      progress_.doubtful_comment = token.line;
    } else if (token.type == PgnToken::Number && token.number > 0) {
      const int line = std::exchange(progress_.doubtful_comment, 0);
      if (line != 0 && token.number != position.fullmove_number()) {
        refuse(line, "a comment is not closed");
      }
    }
  }

  /// Stops before the token that ends the line. Comments before any move go to `opening_comment`.
  PgnLine read_line(Position position, int depth, std::string& opening_comment) {
    PgnLine line;
    Position before = position;
    std::string after_variation;
    bool after_number = false;
    const auto comment = [&]() -> std::string& {
      if (line.empty()) {
        return opening_comment;
      }
      return line.back().variations.empty() ? line.back().comment : after_variation;
    };
    while (depth == 0 ? !at_end_of_game(position) : !at(PgnToken::Close) && !at_next_game()) {
      const PgnToken token = take_movetext();
      if (!token.fault.empty()) {
        refuse(token.line, token.fault);
      }
      check_for_lost_brace(token, position);
      std::string following;
      if (depth == 0 && is_forfeit(token, after_number, position, following)) {
        // The tag holds it.
      } else if (token.type == PgnToken::Word) {
        const Move move = is_null_move(token.text) ? Move{} : at_line(token.line, [&] {
          return parse_san(position, token.text);
        });
        line.push_back({.move = move, .comment_before = std::exchange(after_variation, {})});
        before = position;
        position = at_line(token.line, [&] { return after_move_or_null(before, move); });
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
      append_comment(comment(), following);
      after_number =
          token.type == PgnToken::Number || (after_number && token.type != PgnToken::Word);
    }
    if (!line.empty()) {
      append_comment(line.back().comment, after_variation);
    }
    return line;
  }

  void read_variation(const Position& position, int depth, int opened_at, PgnMove& replaced) {
    if (depth > kDeepestVariation) {
      refuse(opened_at, fmt::format("variations are nested more than {} deep", kDeepestVariation));
    }
    std::string opening_comment;
    PgnLine variation = read_line(position, depth, opening_comment);
    if (!at(PgnToken::Close)) {
      refuse(opened_at, "a variation is not closed");
    }
    take_movetext();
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
  }

  /// Returns the game's text. A comment after the result is this game's, unless it stands apart and
  /// another game follows.
  std::string end_game() {
    std::string& last_comment = game_.moves.empty() ? game_.comment : game_.moves.back().comment;
    std::uint64_t end = lexer_.previous().end;
    while (at_comment()) {
      const bool apart = lexer_.peek().after_blank_line || !comment_for_next_game_.empty();
      append_comment(apart ? comment_for_next_game_ : last_comment, lexer_.take().text);
      end = apart ? end : lexer_.previous().end;
    }
    if (at(PgnToken::End)) {
      append_comment(last_comment, std::exchange(comment_for_next_game_, {}));
      end = lexer_.previous().end;
    }
    return lexer_.end_game(end);
  }

  /// What the movetext has had so far.
  struct Progress {
    bool begun = false;
    bool moved = false;
    bool numbered = false;
    int depth = 0;             ///< of variations
    int doubtful_comment = 0;  ///< its line
  };

  PgnLexer lexer_;
  CastlingLetters letters_;
  const Warn& warn_;
  PgnGame game_;
  Progress progress_;
  std::string comment_for_next_game_;
};

}  // namespace

void read_pgn(LineReader& text, CastlingLetters letters, const Warn& warn,
              const std::function<void(PgnGame&)>& visit,
              const std::function<void(const SkippedGame&)>& skip) {
  GameReader reader(text, letters, warn);
  bool any = false;
  while (auto game = reader.next()) {
    if (auto* const good = std::get_if<PgnGame>(&*game)) {
      visit(*good);
    } else {
      skip(std::get<SkippedGame>(*game));
    }
    any = true;
  }
  if (!any) {
    throw InputError(fmt::format("{} holds no games", text.file().path()));
  }
}

}  // namespace quadrille
