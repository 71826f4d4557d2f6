#include "notation/epd.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "quadrille/error.hpp"
#include "quadrille/fen.hpp"

namespace quadrille {
namespace {

constexpr std::string_view kSpace = " \t\v\f";
constexpr std::string_view kWordEnds = " \t\v\f;";

using Clause = std::vector<std::string>;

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

/// The words between semicolons. A comment may stand where a clause would start.
std::vector<Clause> split_clauses(std::string_view text) {
  std::vector<Clause> clauses(1);
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
    if (text.empty() || (clauses.back().empty() && starts_comment(text))) {
      break;
    }
    if (text.front() == ';') {
      clauses.emplace_back();
      text.remove_prefix(1);
    } else if (text.front() == '"') {
      clauses.back().push_back(take_string(text));
    } else {
      const std::string_view word = text.substr(0, text.find_first_of(kWordEnds));
      clauses.back().emplace_back(word);
      text.remove_prefix(word.size());
    }
  }
  std::erase_if(clauses, [](const Clause& clause) { return clause.empty(); });
  return clauses;
}

/// Removes the FEN from the front of the first clause: four fields, and counters if there are any.
std::string take_fen(Clause& words) {
  std::size_t fields = std::min<std::size_t>(4, words.size());
  while (fields < std::min<std::size_t>(6, words.size()) &&
         words[fields].find_first_of("-0123456789") == 0) {
    ++fields;
  }
  const auto end = words.begin() + static_cast<std::ptrdiff_t>(fields);
  std::string fen = fmt::format("{}", fmt::join(words.begin(), end, " "));
  words.erase(words.begin(), end);
  return fen;
}

bool is_blank_or_comment(std::string_view line) {
  const std::size_t start = line.find_first_not_of(kSpace);
  return start == std::string_view::npos || line[start] == ';' ||
         starts_comment(line.substr(start));
}

}  // namespace

void read_epd(const std::string& path, CastlingLetters letters, const Warn& warn,
              const std::function<void(const EpdRecord&)>& visit) {
  LineReader reader(path);
  bool any = false;
  while (const auto line = reader.next()) {
    if (is_blank_or_comment(*line)) {
      continue;
    }
    try {
      std::vector<Clause> clauses = split_clauses(*line);
      const ParsedFen parsed = parse_fen(take_fen(clauses.front()), letters);
      for (const std::string& warning : parsed.warnings) {
        warn(reader.locate(warning));
      }
      EpdRecord record{.line = reader.line_number(), .position = parsed.position, .operations = {}};
      for (const Clause& clause : clauses) {
        if (!clause.empty()) {
          record.operations.push_back({clause.front(), {clause.begin() + 1, clause.end()}});
        }
      }
      visit(record);
      any = true;
    } catch (const InputError& error) {
      throw InputError(reader.locate(error.what()));
    }
  }
  if (!any) {
    throw InputError(fmt::format("{} holds no positions", path));
  }
}

}  // namespace quadrille
