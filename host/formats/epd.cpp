#include "formats/epd.hpp"

#include <fmt/format.h>
#include <fmt/ostream.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/split.hpp>
#include <iomanip>
#include <span>
#include <utility>

#include "common/text.hpp"
#include "formats/san.hpp"
#include "quadrille/error.hpp"
#include "quadrille/fen.hpp"
#include "text/escape.hpp"

namespace quadrille {
namespace {

constexpr std::string_view kBlanks = " \t\v\f";
constexpr int kMostTitleLines = 10'000;

/// These start an operation even with no semicolon before them.
constexpr std::array<std::string_view, 6> kOpcodes = {"bm", "am", "dm", "id", "hmvc", "fmvn"};

using Clause = std::vector<std::string>;

bool is_known_opcode(std::string_view word) { return std::ranges::count(kOpcodes, word) != 0; }

bool looks_like_counter(std::string_view word) { return word.find_first_of("-0123456789") == 0; }

bool starts_comment(std::string_view text) {
  return text.starts_with('#') || text.starts_with("//") || text.starts_with('%');
}

/// Removes a quoted string from the front of `text`, and returns what it holds.
std::string take_string(std::string_view& text) {
  std::string content;
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at] == '"') {
      text.remove_prefix(at + 1);
      return content;
    }
    const bool escape = text.substr(at).starts_with("\\\"") || text.substr(at).starts_with("\\\\");
    content += text[escape ? ++at : at];
  }
  throw InputError("a quoted string is not closed");
}

/// Whether a word among a clause's operands is really the next opcode, after a lost semicolon.
bool starts_operation(const Clause& clause, bool after_string, std::string_view word,
                      std::string_view rest) {
  const auto is_numbered = [](std::string_view text, char letter) {
    return text.starts_with(letter) && parse_integer<unsigned>(text.substr(1));
  };
  if (clause.size() < 2 || (is_numbered(clause.front(), 'c') && !after_string)) {
    return false;
  }
  if (word == "am" && clause.front() == "id" && !after_string) {
    return looks_like_move(rest.substr(0, rest.find_first_of(" ,;")));
  }
  // After another opcode, c4 is a move.
  const bool after_fen = clause.size() >= 4 && clause.front().find('/') != std::string::npos &&
                         std::all_of(clause.begin() + 4, clause.end(), looks_like_counter);
  return is_known_opcode(word) || (after_string && is_numbered(word, 'D')) ||
         (is_numbered(word, 'c') && (after_fen || rest.starts_with('"')));
}

/// The words between semicolons. A comment may stand where a clause would start.
std::vector<Clause> split_clauses(std::string_view text) {
  // The byte A0 is the no-break space of Windows' code pages.
  const std::string space = std::string(kBlanks) + (is_utf8(text) ? "" : "\xa0");
  const auto skip_space = [&] {
    text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
  };
  std::vector<Clause> clauses(1);
  bool after_string = false;
  for (skip_space(); !text.empty() && !(clauses.back().empty() && starts_comment(text));
       skip_space()) {
    const char first = text.front();
    if (first == ';') {
      clauses.emplace_back();
      text.remove_prefix(1);
    } else if (first == '"') {
      clauses.back().push_back(take_string(text));
    } else {
      const std::string_view word = text.substr(0, text.find_first_of(space + ';'));
      text.remove_prefix(word.size());
      skip_space();
      if (starts_operation(clauses.back(), after_string, word, text)) {
        clauses.emplace_back();
      }
      clauses.back().emplace_back(word);
    }
    after_string = first == '"';
  }
  std::erase_if(clauses, [](const Clause& clause) { return clause.empty(); });
  return clauses;
}

/// Rewrites "FEN,20,400", which some perft suites have, as "FEN;D1 20;D2 400".
std::string with_depths(const std::string& line) {
  const std::size_t comma = line.find(',');
  const std::vector<std::string_view> fen = split_words(std::string_view(line).substr(0, comma));
  const bool whole = fen.size() == 4 || (fen.size() == 6 && parse_integer<unsigned>(fen[4]));
  if (comma == std::string::npos || !whole || line.find(';') != std::string::npos ||
      line.find_first_not_of("0123456789, \t", comma) != std::string::npos) {
    return line;
  }
  std::vector<std::string> cells;
  boost::split(cells, line, [](char letter) { return letter == ','; });
  std::string rewritten = cells.front();
  for (std::size_t depth = 1; depth < cells.size(); ++depth) {
    rewritten +=
        split_words(cells[depth]).empty() ? "" : fmt::format(";D{} {}", depth, cells[depth]);
  }
  return rewritten;
}

/// Removes the FEN's fields from the front of the first clause: four, and counters if there are
/// any.
Clause take_fen(Clause& words) {
  std::size_t fields = std::min<std::size_t>(4, words.size());
  while (fields < std::min<std::size_t>(6, words.size()) && looks_like_counter(words[fields])) {
    ++fields;
  }
  const auto end = words.begin() + static_cast<std::ptrdiff_t>(fields);
  Clause fen(words.begin(), end);
  words.erase(words.begin(), end);
  return fen;
}

void set_counters(const std::vector<EpdOperation>& operations, Clause& fen) {
  for (const auto& [name, operands] : operations) {
    if ((name != "hmvc" && name != "fmvn") || fen.size() < 4) {
      continue;
    }
    if (operands.size() != 1 || !parse_integer<unsigned>(operands.front())) {
      throw InputError(fmt::format("{} needs one whole number", name));
    }
    fen.resize(6, "0");
    fen[name == "hmvc" ? 4 : 5] = operands.front();
  }
}

EpdRecord read_record(const std::string& line, CastlingLetters letters, const Warn& warn) {
  std::vector<Clause> clauses = split_clauses(with_depths(line));
  Clause fen = clauses.empty() ? Clause() : take_fen(clauses.front());
  EpdRecord record;
  for (const Clause& clause : clauses) {
    if (!clause.empty()) {
      record.operations.push_back({clause.front(), {clause.begin() + 1, clause.end()}});
    }
  }
  set_counters(record.operations, fen);
  const ParsedFen parsed = parse_fen(fmt::format("{}", fmt::join(fen, " ")), letters);
  std::ranges::for_each(parsed.warnings, warn);
  record.position = parsed.position;
  return record;
}

/// Whether it has nothing like a FEN, not even a spoilt one.
bool is_title(std::string_view line) {
  const std::vector<std::string_view> words = split_words(line);
  const bool has_side = words.size() > 1 && words[0].find('/') != std::string_view::npos &&
                        (words[1] == "w" || words[1] == "b");
  return !has_side && std::ranges::none_of(words, [](std::string_view word) {
    return std::ranges::count(word, '/') >= 5 && word.find("://") == std::string_view::npos;
  });
}

bool is_blank_or_comment(std::string_view line) {
  const std::size_t start = line.find_first_not_of(kBlanks);
  return start == std::string_view::npos || line[start] == ';' ||
         starts_comment(line.substr(start));
}

bool is_one_word(const std::string& text) {
  return !text.empty() && text == pgn_text(text) &&
         text.find_first_of(" ;\"\xa0") == std::string::npos;
}

/// Strings by the standard are quoted, and so are operands that would not read back bare.
bool needs_quotes(const EpdOperation& operation) {
  const std::string& name = operation.name;
  return name == "id" || (name.size() == 2 && name[0] == 'c' && std::isdigit(name[1]) != 0) ||
         std::ranges::any_of(operation.operands, [](const std::string& operand) {
           return !is_one_word(operand) || is_known_opcode(operand);
         });
}

}  // namespace

std::string EpdRecord::id() const {
  const auto last =
      std::ranges::find(operations.rbegin(), operations.rend(), "id", &EpdOperation::name);
  return last == operations.rend() ? "" : fmt::format("{}", fmt::join(last->operands, " "));
}

void EpdRecord::set(std::string_view name, std::vector<std::string> operands) {
  std::erase_if(operations, [&](const EpdOperation& each) { return each.name == name; });
  if (!operands.empty()) {
    operations.push_back({std::string(name), std::move(operands)});
  }
}

std::string to_epd(EpdRecord record) {
  const std::string fen = to_fen(record.position);
  const std::vector<std::string_view> fields = split_words(fen);
  for (const auto& [name, field, usual] : {std::tuple("hmvc", 4, "0"), {"fmvn", 5, "1"}}) {
    record.set(name, fields[field] == usual ? Clause() : Clause{std::string(fields[field])});
  }
  std::string line = fmt::format("{}", fmt::join(std::span(fields).first(4), " "));
  for (EpdOperation& operation : record.operations) {
    auto& [name, operands] = operation;
    // An opcode starts with a letter, so anything else is kept as a note.
    if (std::isalpha(static_cast<unsigned char>(name.c_str()[0])) == 0 || !is_one_word(name)) {
      operands.insert(operands.begin(), std::exchange(name, "c9"));
    }
    if (name == "id" || name == "c9") {
      operands = {fmt::format("{}", fmt::join(operands, " "))};
    }
    line += ' ' + name;
    const bool quoted = needs_quotes(operation);
    for (const std::string& operand : operands) {
      line += quoted ? fmt::format(" {}", fmt::streamed(std::quoted(pgn_text(operand))))
                     : ' ' + operand;
    }
    line += ';';
  }
  return line;
}

std::optional<EpdReader::Line> EpdReader::next() {
  const Warn warn_of_line = [&](const std::string& warning) { warn_(text_.locate(warning)); };
  while (const auto text = text_.next()) {
    if (is_blank_or_comment(*text)) {
      continue;
    }
    if (!any_ && is_title(*text)) {
      if (titles_ == 0) {
        warn_of_line(
            fmt::format("text above the first position is skipped, from {}", quote(*text)));
      }
      if (++titles_ > kMostTitleLines) {
        throw InputError(
            text_.locate(fmt::format("more than {} lines hold no position", kMostTitleLines)));
      }
      continue;
    }
    any_ = true;
    Line line;
    try {
      line.record = read_record(*text, letters_, warn_of_line);
    } catch (const InputError& error) {
      line.fault = text_.locate(error.what());
    }
    line.record.line = text_.line_number();
    return line;
  }
  if (!any_) {
    throw InputError(fmt::format("{} holds no positions", text_.file().path()));
  }
  return std::nullopt;
}

void read_epd(LineReader& text, CastlingLetters letters, const Warn& warn,
              const std::function<void(const EpdRecord&)>& visit) {
  EpdReader reader(text, letters, warn);
  while (const auto line = reader.next()) {
    if (line->fault) {
      throw InputError(*line->fault);
    }
    try {
      visit(line->record);
    } catch (const InputError& error) {
      throw InputError(text.locate(error.what()));
    }
  }
}

}  // namespace quadrille
