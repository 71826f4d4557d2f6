#include "learn/player_games.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "common/text.hpp"
#include "formats/pgn.hpp"
#include "quadrille/error.hpp"

namespace quadrille::learn {
namespace {

constexpr std::size_t kMostCandidates = 20;

using Words = std::multiset<std::string>;

Words words_in(std::string_view name) {
  std::string folded = is_utf8(name) ? case_folded(name) : in_small_letters(name);
  std::ranges::replace_if(
      folded, [](unsigned char byte) { return byte < 0x80 && std::isalnum(byte) == 0; }, ' ');
  const std::vector<std::string_view> words = split_words(folded);
  return {words.begin(), words.end()};
}

struct Known {
  std::string name;
  int games = 0;
};
using Roster = std::map<Words, Known>;

/// Those with the most games first.
std::string candidates(const Roster& roster, const std::function<bool(const Words&)>& fits) {
  std::vector<Known> found;
  for (const auto& [words, known] : roster) {
    if (fits(words)) {
      found.push_back(known);
    }
  }
  std::ranges::stable_sort(found, std::greater(), &Known::games);
  std::string text;
  for (const Known& known : std::span(found).first(std::min(found.size(), kMostCandidates))) {
    text +=
        fmt::format("\n  {} ({} {})", known.name, known.games, known.games == 1 ? "game" : "games");
  }
  if (found.size() > kMostCandidates) {
    text += fmt::format("\n  and {} more", found.size() - kMostCandidates);
  }
  return is_utf8(text)
             ? text
             : text + "\nSome are not UTF-8: name the code page, as with --encoding windows-1252";
}

/// Whether two names have words that start alike, as two spellings of one often do.
bool resembles(const Words& a, const Words& b) {
  constexpr std::size_t kLetters = 4;
  return std::ranges::any_of(a, [&](const std::string& word) {
    const auto similar = b.lower_bound(word.substr(0, kLetters));
    return similar != b.end() && similar->starts_with(word.substr(0, kLetters));
  });
}

Words resolve(const std::string& name, const Roster& roster, const std::string& path) {
  Words wanted = words_in(name);
  if (roster.contains(wanted)) {
    return wanted;
  }
  const auto has_all = [&](const Words& words) { return std::ranges::includes(words, wanted); };
  const auto matches = std::ranges::count_if(roster, has_all, &Roster::value_type::first);
  if (matches == 1 && !wanted.empty()) {
    return std::ranges::find_if(roster, has_all, &Roster::value_type::first)->first;
  }
  if (matches > 1) {
    throw InputError(
        fmt::format("'{}' could be any of these; name one in full, or repeat --player for one "
                    "person's spellings:{}",
                    name, candidates(roster, has_all)));
  }
  if (roster.empty()) {
    throw InputError(fmt::format("the games of {} name no players", path));
  }
  const std::string similar =
      candidates(roster, [&](const Words& words) { return resembles(wanted, words); });
  throw InputError(fmt::format(
      "{} has no player '{}'. It has{}:{}", path, name, similar.empty() ? "" : ", among others",
      similar.empty() ? candidates(roster, [](const Words&) { return true; }) : similar));
}

}  // namespace

PlayerGames read_player_games(LineReader& pgn, CastlingLetters letters,
                              const std::vector<std::string>& names, const Warn& warn) {
  std::vector<Words> wanted(names.size());
  std::ranges::transform(names, wanted.begin(), words_in);
  Roster roster;
  std::vector<std::pair<std::array<Words, 2>, PlayerGame>> possible;
  const auto visit = [&](const PgnGame& game) {
    std::array<Words, 2> players;
    bool may_be_wanted = false;
    for (const auto& [color, tag] : {std::pair(White, "White"), {Black, "Black"}}) {
      const std::string name = game.tag(tag).value_or("");
      const Words& words = players[color] = words_in(name);
      if (!words.empty()) {
        ++roster.try_emplace(words, Known{name}).first->second.games;
      }
      may_be_wanted = may_be_wanted || std::ranges::any_of(wanted, [&](const Words& each) {
                        return !each.empty() && std::ranges::includes(words, each);
                      });
    }
    if (may_be_wanted) {
      PlayerGame& kept = possible.emplace_back(players, PlayerGame{game.start, {}, {}}).second;
      for (auto played = game.moves.begin(); played != game.moves.end() && played->move; ++played) {
        kept.moves.push_back(played->move);
      }
    }
  };
  read_pgn(pgn, letters, warn, visit, [&](const SkippedGame& game) {
    warn(fmt::format("{}; the game at line {} is left out", game.cause, game.line));
  });

  std::ranges::transform(names, wanted.begin(), [&](const std::string& name) {
    return resolve(name, roster, pgn.file().path());
  });
  PlayerGames found = {roster.at(std::ranges::min(wanted)).name, {}};
  // A second copy of a game has nothing to teach.
  std::set<std::vector<std::uint64_t>> seen;
  for (auto& [players, game] : possible) {
    for (const Color color : {White, Black}) {
      game.plays[color] = std::ranges::count(wanted, players[color]) != 0;
    }
    std::vector<std::uint64_t> identity = {game.start.key(), game.plays[White] ? 1U : 0U};
    std::ranges::transform(game.moves, std::back_inserter(identity), &Move::bits);
    if ((game.plays[White] || game.plays[Black]) && seen.insert(identity).second) {
      found.games.push_back(std::move(game));
    }
  }
  return found;
}

}  // namespace quadrille::learn
