#include "notation/pgn_lexer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "notation/pgn.hpp"
#include "notation/san.hpp"
#include "quadrille/error.hpp"
#include "quadrille/text.hpp"

namespace quadrille {
namespace {

constexpr std::string_view kSpace = " \t\v\f";
/// The byte A0 is the no-break space of Windows' code pages, and starts no UTF-8 character.
constexpr std::string_view kSeparators = " \t\v\f,\xa0";
constexpr std::string_view kWordEnds = " \t\v\f,{}()[;$*";
constexpr std::string_view kDigits = "0123456789";
constexpr std::size_t kNowhere = std::string_view::npos;

constexpr auto kGlyphs = std::to_array<std::pair<std::string_view, int>>(
    {{"!", 1},    {"?", 2},   {"!!", 3},   {"??", 4},  {"!?", 5},   {"?!", 6},
     {"□", 7},    {"=", 10},  {"∞", 13},   {"~", 13},  {"+=", 14},  {"+/=", 14},
     {"⩲", 14},   {"=+", 15}, {"=/+", 15}, {"⩱", 15},  {"+/-", 16}, {"±", 16},
     {"-/+", 17}, {"∓", 17},  {"+-", 18},  {"-+", 19}, {"N", 146}});

std::size_t length_of_run(std::string_view text, std::string_view letters) {
  return std::min(text.find_first_not_of(letters), text.size());
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(length_of_run(text, kSpace));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

/// Undoes what word processors and typesetters do to moves and results, in UTF-8 or Windows-1252.
std::string as_typed(std::string_view text) {
  std::string decoded;
  if (!is_utf8(text)) {
    Decoder("windows-1252").decode(text, decoded);
    text = decoded;
  }
  constexpr auto kPlain = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"–", "-"}, {"—", "-"}, {"−", "-"}, {"‑", "-"}, {"…", "..."}, {"½", "1/2"}, {"×", "x"}});
  std::string plain;
  while (!text.empty()) {
    const auto* const fancy = std::ranges::find_if(
        kPlain, [&](const auto& pair) { return text.starts_with(pair.first); });
    plain += fancy == kPlain.end() ? text.substr(0, 1) : fancy->second;
    text.remove_prefix(fancy == kPlain.end() ? 1 : fancy->first.size());
  }
  return plain;
}

/// The longest glyph that ends `word`, or null. A letter counts only by itself: e8=N is a move.
const std::pair<std::string_view, int>* final_glyph(std::string_view word) {
  const std::pair<std::string_view, int>* longest = nullptr;
  for (const auto& glyph : kGlyphs) {
    if ((glyph.first == "N" ? word == "N" : word.ends_with(glyph.first)) &&
        (longest == nullptr || glyph.first.size() > longest->first.size())) {
      longest = &glyph;
    }
  }
  return longest;
}

/// Removes a tag's value and its closing bracket from the front of `text`. Many programs do not
/// escape quotes and backslashes, so a quote ends the value only if the bracket follows it.
std::optional<std::string> take_tag_value(std::string_view& text) {
  if (!text.starts_with('"')) {
    const std::size_t bracket = text.find(']');
    if (bracket == kNowhere) {
      return std::nullopt;
    }
    std::string_view value = trimmed(text.substr(0, bracket));
    text.remove_prefix(bracket + 1);
    const auto curly_quotes = is_utf8(value) ? std::array{"“", "”"} : std::array{"\x93", "\x94"};
    for (const std::string_view curly : curly_quotes) {
      value.remove_prefix(value.starts_with(curly) ? curly.size() : 0);
      value.remove_suffix(value.ends_with(curly) ? curly.size() : 0);
    }
    return std::string(value);
  }
  std::string value;
  for (std::size_t at = 1; at < text.size(); ++at) {
    const std::string_view here = text.substr(at);
    if (here.starts_with("\\\\") || (here.starts_with("\\\"") && trimmed(here) != "\\\"]")) {
      ++at;
    } else if (here.front() == '"') {
      const std::size_t next = here.find_first_not_of(kSpace, 1);
      if (next != kNowhere && here[next] == ']') {
        text = here.substr(next + 1);
        return value;
      }
    }
    value += text[at];
  }
  return std::nullopt;
}

void append_words(std::string& comment, std::string_view text) {
  for (const std::string_view word : split_words(text)) {
    append_comment(comment, word);
  }
}

bool starts_with_tag(std::string_view line) {
  const std::size_t quote = line.find('"');
  return line.starts_with('[') && !line.starts_with("[%") && quote != kNowhere &&
         split_words(line.substr(1, quote - 1)).size() == 1;
}

bool ends_with_result(std::string_view line) {
  return read_pgn_result(line.substr(line.find_last_of(kSpace) + 1)).has_value();
}

}  // namespace

std::optional<std::string> read_pgn_result(std::string_view text) {
  std::string plain = as_typed(trimmed(text));
  std::ranges::replace(plain, ':', '-');
  if (plain == "1/2" || plain == "0.5-0.5") {
    return "1/2-1/2";
  }
  return is_pgn_result(plain) ? std::optional(plain) : std::nullopt;
}

PgnLexer::PgnLexer(LineReader& reader) : reader_(reader) { reader.allow_lines_of(kLongestPgnLine); }

const PgnToken& PgnLexer::peek() {
  while (ready_.empty()) {
    scan();
  }
  return ready_.front();
}

PgnToken PgnLexer::take() {
  peek();
  PgnToken token = std::move(ready_.front());
  ready_.pop_front();
  previous_ = {.type = token.type, .fault = token.fault, .end = token.end};
  return token;
}

bool PgnLexer::line_holds_moves() const {
  constexpr std::size_t kBytesLookedAt = 200;
  std::string line(from_last_word_.substr(0, std::min(from_last_word_.find(';'), kBytesLookedAt)));
  for (std::size_t brace = 0; (brace = line.find('{')) != kNowhere;) {
    line.replace(brace, line.find('}', brace) - brace, " ");
  }
  std::ranges::replace_if(
      line, [](char letter) { return std::string_view(".,}()").find(letter) != kNowhere; }, ' ');
  int moves = 0;
  int others = 0;
  for (const std::string_view written : split_words(line)) {
    const std::string plain = as_typed(written);
    std::string_view word = plain;
    const auto* const glyph = final_glyph(word);
    word.remove_suffix(glyph == nullptr ? 0 : glyph->first.size());
    const std::string_view bare = word.substr(0, word.find_first_of("*+#"));
    // A move with another language's piece letter still ends in a square.
    if (read_pgn_result(word) || looks_like_move(bare) ||
        (bare.size() > 2 && looks_like_move(bare.substr(bare.size() - 2)))) {
      ++moves;
    } else if (word.find_first_not_of("0123456789$") != kNowhere) {
      ++others;
    }
  }
  return moves > 1 || (moves == 1 && others == 0);
}

void PgnLexer::skip_line() {
  ready_.clear();
  consume(rest_.size());
}

std::string PgnLexer::end_game(std::uint64_t end) {
  const std::uint64_t start = std::exchange(game_start_, end);
  const std::string_view text = std::string_view(text_).substr(start - dropped_, end - start);
  return std::string(text.substr(length_of_run(text, " \t\n")));
}

bool PgnLexer::next_line() {
  const auto line = reader_.next();
  if (!line) {
    return false;
  }
  text_.erase(0, game_start_ - std::exchange(dropped_, game_start_));
  text_ += '\n';
  text_ += *line;
  rest_ = trimmed(std::string_view(text_).substr(text_.size() - line->size()));
  consume(0);
  return true;
}

void PgnLexer::consume(std::size_t bytes) {
  rest_.remove_prefix(bytes);
  if (offset() - game_start_ > kLargestPgnGame) {
    throw InputError(
        reader_.locate(fmt::format("the game is longer than {} bytes", kLargestPgnGame)));
  }
}

/// The token must have been consumed.
void PgnLexer::emit(PgnToken token) {
  token.line = token.line == 0 ? reader_.line_number() : token.line;
  token.end = offset();
  token.starts_line = std::exchange(starts_line_, false);
  token.after_blank_line = std::exchange(after_blank_line_, false);
  ready_.push_back(std::move(token));
}

void PgnLexer::scan() {
  consume(length_of_run(rest_, kSeparators));
  if (rest_.empty()) {
    if (!next_line()) {
      emit({});
    }
    starts_line_ = true;
    after_blank_line_ = after_blank_line_ || rest_.empty();
  } else if (rest_.front() == '%' && starts_line_) {
    consume(rest_.size());
  } else if (rest_.front() == '[') {
    scan_tag();
  } else if (rest_.front() == '{' || rest_.front() == ';') {
    scan_comment();
  } else if (rest_.front() == '$') {
    scan_nag();
  } else if (rest_.front() == '(' || rest_.front() == ')') {
    const char bracket = rest_.front();
    consume(1);
    emit({.type = bracket == '(' ? PgnToken::Open : PgnToken::Close, .text = {bracket}});
  } else {
    scan_word();
  }
}

void PgnLexer::scan_tag() {
  std::string_view text = trimmed(rest_.substr(1));
  const std::string_view name = text.substr(0, text.find_first_of(" \t\xa0\"]"));
  text.remove_prefix(name.size());
  text.remove_prefix(length_of_run(text, " \t\xa0"));
  // Some books put variations in square brackets.
  const bool named = name.empty() || std::isalpha(static_cast<unsigned char>(name.front())) != 0;
  const bool meant = !name.starts_with('%') && (text.starts_with('"') || (starts_line_ && named));
  auto value = take_tag_value(text);
  if (!meant || name.empty() || !value) {
    PgnToken bad = {.type = meant && starts_line_ ? PgnToken::Tag : PgnToken::Word,
                    .text = std::string(name),
                    .fault = fmt::format("bad tag {}: expected [Name \"value\"]", quote(rest_))};
    consume(bad.type == PgnToken::Tag ? rest_.size() : 1);
    emit(std::move(bad));
    return;
  }
  consume(rest_.size() - text.size());
  emit({.type = PgnToken::Tag, .text = std::string(name), .value = std::move(*value)});
}

void PgnLexer::scan_comment() {
  PgnToken comment{.type = PgnToken::Comment, .line = reader_.line_number()};
  const bool braced = rest_.front() == '{';
  consume(1);
  const auto lines = braced ? lines_before_next_game() : std::nullopt;
  bool closed = !braced;
  for (std::size_t line = 0;; ++line) {
    const std::size_t brace = braced ? rest_.find('}') : kNowhere;
    closed = closed || brace != kNowhere;
    append_words(comment.text, rest_.substr(0, brace));
    consume(brace == kNowhere ? rest_.size() : brace + 1);
    if (closed || line == lines || !next_line()) {
      break;
    }
  }
  comment.fault = closed ? "" : "a comment is not closed";
  emit(std::move(comment));
}

/// How many more lines the game has, if the comment would run on into the next. A comment may quote
/// the start of a game. But if one follows a result and a blank line, or no brace closes it before
/// another opens, then it is the next game.
std::optional<std::size_t> PgnLexer::lines_before_next_game() {
  if (rest_.find('}') != kNowhere) {
    return std::nullopt;
  }
  std::optional<std::size_t> before_game;
  std::size_t with_text = 0;
  std::string_view last_text = rest_;
  for (std::size_t index = 0, bytes = 0; bytes <= kLargestPgnGame && reader_.peek(index) != nullptr;
       ++index) {
    bytes += reader_.peek(index)->size() + sizeof(std::string);
    const std::string_view line = trimmed(*reader_.peek(index));
    const bool tag = starts_with_tag(line);
    const bool apart = index > with_text;
    if (tag && apart && ends_with_result(last_text)) {
      return before_game.value_or(with_text);
    }
    if (!before_game &&
        (tag || (line.starts_with("1.") && (apart || ends_with_result(last_text))))) {
      before_game = with_text;
    }
    if (before_game && line.find('{') < line.find('}')) {
      return before_game;
    }
    if (line.find('}') != kNowhere) {
      return std::nullopt;
    }
    if (!line.empty()) {
      last_text = line;
      with_text = index + 1;
    }
  }
  return before_game;
}

void PgnLexer::scan_nag() {
  const std::string word(rest_.substr(0, 1 + length_of_run(rest_.substr(1), kDigits)));
  const auto number = parse_integer<std::uint8_t>(std::string_view(word).substr(1));
  consume(word.size());
  emit({.type = PgnToken::Nag,
        .text = word,
        .fault = number ? "" : fmt::format("bad NAG {}: expected $0 to $255", quote(word)),
        .number = number.value_or(0)});
}

void PgnLexer::scan_word() {
  std::string_view written =
      rest_.substr(0, rest_.front() == '*' ? 1 : rest_.find_first_of(kWordEnds, 1));
  written = is_utf8(written) ? written : written.substr(0, written.find('\xa0'));
  const std::string plain = as_typed(written);
  from_last_word_ = rest_;
  consume(written.size());
  if (auto result = read_pgn_result(plain)) {
    emit({.type = PgnToken::Result, .text = std::move(*result)});
    return;
  }

  std::string_view word = plain;
  const std::size_t digits = length_of_run(word, kDigits);
  const std::size_t dots = length_of_run(word.substr(digits), ".");
  if (dots > 0 || (digits == word.size() && word.front() != '0')) {
    emit({.type = PgnToken::Number,
          .text = std::string(word.substr(0, digits + dots)),
          .number = parse_integer<int>(word.substr(0, digits)).value_or(0)});
    word.remove_prefix(digits + dots);
  }

  const auto* const glyph = final_glyph(word);
  word.remove_suffix(glyph == nullptr ? 0 : glyph->first.size());
  const std::string_view bare = word.substr(0, word.find_last_not_of("+#") + 1);
  if (!bare.empty() && bare != "e.p." && bare != "e.p" && bare != "ep") {
    emit({.type = PgnToken::Word, .text = std::string(word)});
  }
  if (glyph != nullptr) {
    emit({.type = PgnToken::Nag, .text = std::string(glyph->first), .number = glyph->second});
  }
}

}  // namespace quadrille
