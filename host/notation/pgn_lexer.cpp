#include "notation/pgn_lexer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "notation/pgn.hpp"
#include "quadrille/error.hpp"
#include "quadrille/text.hpp"

namespace quadrille {
namespace {

constexpr std::string_view kSpace = " \t\v\f";
constexpr std::string_view kSeparators = " \t\v\f,";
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

/// Undoes what word processors and typesetters do to moves and results.
std::string as_typed(std::string_view text) {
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
    for (const std::string_view curly : {"“", "”"}) {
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

}  // namespace

std::optional<std::string> read_pgn_result(std::string_view text) {
  std::string plain = as_typed(trimmed(text));
  std::ranges::replace(plain, ':', '-');
  if (plain == "1/2" || plain == "0.5-0.5") {
    return "1/2-1/2";
  }
  return is_pgn_result(plain) ? std::optional(plain) : std::nullopt;
}

PgnLexer::PgnLexer(const std::string& path) : reader_(path, kLongestPgnLine) {}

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
  return token;
}

void PgnLexer::skip_line() {
  ready_.clear();
  consume(rest_.size());
}

bool PgnLexer::next_line() {
  auto line = reader_.next();
  if (!line) {
    return false;
  }
  line_ = std::move(*line);
  rest_ = trimmed(line_);
  game_size_ += line_.size() + 1 - rest_.size();
  consume(0);
  return true;
}

void PgnLexer::consume(std::size_t bytes) {
  rest_.remove_prefix(bytes);
  game_size_ += bytes;
  if (game_size_ > kLargestPgnGame) {
    throw InputError(
        reader_.locate(fmt::format("the game is longer than {} bytes", kLargestPgnGame)));
  }
}

void PgnLexer::emit(PgnToken token) {
  token.line = token.line == 0 ? reader_.line_number() : token.line;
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
    emit(
        {.type = rest_.front() == '(' ? PgnToken::Open : PgnToken::Close, .text = {rest_.front()}});
    consume(1);
  } else {
    scan_word();
  }
}

void PgnLexer::scan_tag() {
  std::string_view text = trimmed(rest_.substr(1));
  const std::string_view name = text.substr(0, text.find_first_of(" \t\"]"));
  text = trimmed(text.substr(name.size()));
  auto value = take_tag_value(text);
  if (name.empty() || name.starts_with('%') || !value) {
    throw InputError(
        reader_.locate(fmt::format("bad tag {}: expected [Name \"value\"]", quote(rest_))));
  }
  emit({.type = PgnToken::Tag, .text = std::string(name), .value = std::move(*value)});
  consume(rest_.size() - text.size());
}

void PgnLexer::scan_comment() {
  PgnToken comment{.type = PgnToken::Comment, .line = reader_.line_number()};
  const bool braced = rest_.front() == '{';
  consume(1);
  while (true) {
    const std::size_t brace = braced ? rest_.find('}') : kNowhere;
    append_words(comment.text, rest_.substr(0, brace));
    consume(brace == kNowhere ? rest_.size() : brace + 1);
    if (!braced || brace != kNowhere) {
      break;
    }
    // Without the second test, a lost brace would swallow games up to the next comment.
    if (!next_line() || rest_.starts_with("[Event \"")) {
      throw InputError(locate(comment.line, "a comment is not closed"));
    }
  }
  emit(std::move(comment));
}

void PgnLexer::scan_nag() {
  const std::string_view word = rest_.substr(0, 1 + length_of_run(rest_.substr(1), kDigits));
  const auto number = parse_integer<std::uint8_t>(word.substr(1));
  if (!number) {
    throw InputError(reader_.locate(fmt::format("bad NAG {}: expected $0 to $255", quote(word))));
  }
  emit({.type = PgnToken::Nag, .text = std::string(word), .number = *number});
  consume(word.size());
}

void PgnLexer::scan_word() {
  const std::size_t length =
      rest_.front() == '*' ? 1 : std::min(rest_.find_first_of(kWordEnds, 1), rest_.size());
  const std::string plain = as_typed(rest_.substr(0, length));
  consume(length);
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
