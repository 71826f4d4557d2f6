#include "match/saved_games.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/text.hpp"
#include "files/journal.hpp"
#include "text/escape.hpp"

namespace quadrille::match {
namespace {

constexpr std::string_view kEvent = "Quadrille match";
constexpr std::string_view kTermsTag = "QuadrilleMatch";
constexpr std::array<std::string_view, 2> kPartsTags = {"QuadrilleFirst", "QuadrilleSecond"};
constexpr std::array<std::string_view, 2> kSides = {"first", "second"};
constexpr int kVersion = 2;

/// With the engines, all that must be the same for two games to count together.
std::string terms_of(const Plan& plan) {
  const Limits& limits = plan.rules.limits;
  const ChessClock clock = limits.clock.value_or(ChessClock());
  std::string terms = fmt::format(
      "clock={}+{} movetime={} nodes={} depth={} adjudicate={:d} chess960={:d} seed={} "
      "openings={:x}",
      clock.left.count(), clock.increment.count(), limits.movetime.value_or(Milliseconds()).count(),
      limits.nodes.value_or(0), limits.depth, plan.rules.adjudicate,
      plan.rules.style == CastlingStyle::Chess960, plan.seed, plan.openings.checksum);
  for (const Entry& entry : plan.entries) {
    terms += entry.weights ? fmt::format(" weights={:x}", entry.weights->id) : "";
  }
  return terms;
}

std::string word_for(const Part& part) { return fmt::format("{}={:08x}", part.key, part.checksum); }

bool is_whole(const PgnGame& game) {
  return game.result != "*" && game.source.ends_with(game.result);
}

/// Whether the text could be the start of a game that a match wrote.
bool starts_as_saved(std::string_view source) {
  const std::string start = fmt::format("[Event \"{}\"]", kEvent);
  return source.starts_with(start) || start.starts_with(source);
}

}  // namespace

SavedGames::SavedGames(const std::string& path, const Plan& plan)
    : plan_(plan),
      path_(path),
      file_(path),
      terms_(terms_of(plan)),
      parts_{parts_of(plan.entries[0]), parts_of(plan.entries[1])} {
  file_.file().claim();
}

std::string SavedGames::difference(const PgnGame& game, int white) const {
  const std::string tag = game.tag(kTermsTag).value_or("");
  const std::vector<std::string_view> found = split_words(tag);
  const int version = found.empty() ? 0 : parse_integer<int>(found.front()).value_or(0);
  if (version < 1 || version > kVersion) {
    return version < 1 ? "no match wrote it" : "a later release wrote it";
  }
  for (const int side : {0, 1}) {
    const std::string name = game.tag(side == white ? "White" : "Black").value_or("");
    if (name != pgn_text(plan_.entries[side].name)) {
      return fmt::format("the {} engine was {}", kSides[side], quote(name));
    }
  }
  const std::vector<std::string_view> wanted = split_words(terms_);
  const auto [was, is] =
      std::mismatch(found.begin() + 1, found.end(), wanted.begin(), wanted.end());
  if (was == found.end() || is == wanted.end()) {
    return was == found.end() && is == wanted.end() ? "" : "the weights differ";
  }
  if (is->starts_with("weights=")) {
    const bool last = is + 1 == wanted.end();
    const Entry& entry = plan_.entries[last && plan_.entries[1].weights ? 1 : 0];
    return fmt::format("the weights in {} have changed", entry.weights->name);
  }
  return is->starts_with("openings=") ? "the openings differ"
                                      : fmt::format("it has {}, and this one {}", *was, *is);
}

/// A new release of this program may carry on a match with itself, since both sides change alike.
std::string SavedGames::changed_part(const PgnGame& game) const {
  for (const int side : {0, 1}) {
    const std::string tag = game.tag(kPartsTags[side]).value_or("");
    for (const std::string_view word : split_words(tag)) {
      const std::string_view key = word.substr(0, word.find('='));
      const auto part = std::ranges::find(parts_[side], key, &Part::key);
      if (part == parts_[side].end()) {
        // What held nothing is not missed, such as the folder `host` that `timed:host` can name.
        if (word == word_for({std::string(key), "", 0})) {
          continue;
        }
        return fmt::format("a file that the {} engine was given is gone", kSides[side]);
      }
      if (word != word_for(*part) && !(key == kOwnProgram && plan_.entries[1 - side].own)) {
        return fmt::format("{}, of the {} engine, has changed", part->name, kSides[side]);
      }
    }
  }
  return "";
}

void SavedGames::recall(const Warn& warn, const std::function<void(int, const Pair&)>& visit) {
  if (file_.file().size() == 0) {
    return;
  }
  LineReader text({path_}, InputFile::Use::Output);
  const auto refuse = [&](int line, std::string_view cause) {
    throw InputError(text.locate(
        line,
        fmt::format("this game is not from the same match: {}; choose another PGN file", cause)));
  };
  Pair pair;
  int lone_line = 0;  // of a pair's first game, until its second comes
  std::optional<SkippedGame> torn;
  bool unchecked = false;
  const auto take_torn = [&](const SkippedGame& game) {
    if (torn || !starts_as_saved(game.source)) {
      refuse(torn ? torn->line : game.line, "no match wrote it as it stands");
    }
    torn = game;
  };
  const auto take = [&](PgnGame& game) {
    const int number = parse_integer<int>(game.tag("Round").value_or("")).value_or(0) - 1;
    const int white = std::max(number, 0) % 2;
    if (torn || (!is_whole(game) && (!game.tag(kTermsTag) || game.result == "*"))) {
      return take_torn({game.line, game.source, ""});
    }
    for (const std::string& cause : {difference(game, white), changed_part(game)}) {
      if (!cause.empty() || number < 0) {
        refuse(game.line, cause.empty() ? "it has no round" : cause);
      }
    }
    if (!is_whole(game) && text.peek(0) == nullptr) {
      return take_torn({game.line, game.source, ""});
    }
    unchecked = unchecked || !game.tag(kPartsTags[0]);
    lone_line = white == 0 ? game.line : 0;
    pair[white] = std::move(game);
    if (white == 1 && pair[0].tag("Round") == std::to_string(number)) {
      visit(number / 2, pair);
    }
  };
  read_pgn(text, CastlingLetters::Outermost, warn_nobody, take, take_torn);

  if (const int line = lone_line != 0 ? lone_line : torn.value_or(SkippedGame()).line; line != 0) {
    const std::uint64_t start = start_of_line(path_, line);
    warn(text.locate(line, "this pair of games was cut short, so it is dropped"));
    file_.file().cut_to(start);
  }
  if (unchecked && !(plan_.entries[0].own && plan_.entries[1].own)) {
    warn(fmt::format("{} is of version 1, so it cannot tell if an engine has changed", path_));
  }
}

void SavedGames::add(int number, Pair pair) const {
  std::string text;
  for (const int white : {0, 1}) {
    PgnGame& game = pair[white];
    game.set_tag("Event", std::string(kEvent));
    game.set_tag("Date", pgn_today());
    game.set_tag("Round", std::to_string(2 * number + white + 1));
    game.set_tag(kTermsTag, fmt::format("{} {}", kVersion, terms_));
    for (const int side : {0, 1}) {
      std::string words;
      for (const Part& part : parts_[side]) {
        append_comment(words, word_for(part));
      }
      game.set_tag(kPartsTags[side], words);
    }
    text += to_pgn(game);
  }
  file_.add(text);
}

}  // namespace quadrille::match
