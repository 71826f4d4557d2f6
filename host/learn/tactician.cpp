#include "learn/tactician.hpp"

#include <fmt/format.h>

#include <map>
#include <sstream>
#include <unordered_set>

#include "chess/move_generator.hpp"
#include "files/journal.hpp"
#include "queue/in_order.hpp"
#include "text/escape.hpp"

namespace quadrille::learn {
namespace {

/// Earlier moves are remembered, not chosen, and recur from game to game.
constexpr int kFirstMove = 7;

/// Calls `visit(game so far, move played)`.
template <typename Visit>
void for_each_choice(const PlayerGame& record, Visit visit) {
  Game game(record.start);
  for (const Move move : record.moves) {
    const Position& position = game.position();
    if (record.plays[position.mover()] && position.fullmove_number() >= kFirstMove &&
        legal_moves(position).size() > 1) {
      visit(game, move);
    }
    game.play(move);
  }
}

std::uint32_t checksum_of_game(const PlayerGame& game) {
  std::string text =
      fmt::format("{} {} {}", to_fen(game.start), game.plays[White], game.plays[Black]);
  for (const Move move : game.moves) {
    text += fmt::format(" {}", move.bits());
  }
  return checksum_of(text);
}

/// For each choice, the control's move, the number of lines, and then each one's move and score.
std::string search_game(const PlayerGame& game, const Limits& limits, SearchQueue& searches,
                        queue::Worker& worker) {
  std::string text;
  for_each_choice(game, [&](const Game& so_far, Move /*played*/) {
    const Move control = searches.search(worker, so_far, {.nodes = limits.nodes}).best_move();
    text += fmt::format(" {}", control.bits());
    const SearchResult result = searches.search(worker, so_far, limits);
    text += fmt::format(" {} {} {}", 1 + result.runners_up.size(), result.best_move().bits(),
                        result.score);
    for (const Variation& other : result.runners_up) {
      text += fmt::format(" {} {}", other.best_move().bits(), other.score);
    }
  });
  return text;
}

/// Empty if the text does not fit the game.
std::optional<GameDecisions> decisions_in(const std::string& text, const PlayerGame& game) {
  std::istringstream words(text);
  GameDecisions decisions;
  for_each_choice(game, [&](const Game& so_far, Move played) {
    const std::vector<FlaggedMove> legal = legal_moves(so_far.position());
    Decision& decision = decisions.emplace_back();
    std::size_t lines = 0;
    unsigned control = 0;
    words >> control >> lines;
    while (words && decision.size() < std::max<std::size_t>(lines, 1)) {
      unsigned bits = 0;
      Score score = 0;
      words >> bits >> score;
      const auto move = std::ranges::find(legal, Move::from_bits(bits), &FlaggedMove::move);
      if (move == legal.end()) {
        words.setstate(std::ios::failbit);
      } else {
        decision.push_back({score, style::traits_of(so_far.position(), *move),
                            move->move() == played, bits == control});
      }
    }
  });
  return words ? std::optional(decisions) : std::nullopt;
}

}  // namespace

std::vector<GameDecisions> propose_moves(const TacticianRun& run, const PlayerGames& player,
                                         const CardSet& cards, const std::filesystem::path& journal,
                                         const Progress& progress) {
  const Limits limits = {.nodes = run.nodes, .variations = run.lines};
  SearchQueue searches(cards, {.weights = run.weights,
                               .offload = kSameOnEveryCard,
                               .table_megabytes = SearchQueue::table_megabytes_for(limits)});
  Journal saved(journal,
                fmt::format("style of '{}' --nodes {} --multipv {} from weights {:08x}",
                            pgn_text(player.name), run.nodes, run.lines, run.weights.id()));
  // A line starts with its game's checksum, so the file may gain games or change their order.
  std::map<std::string, std::string> earlier;
  while (saved.replay([&](std::string_view line) {
    const std::size_t end = std::min(line.find(' '), line.size());
    earlier[std::string(line.substr(0, end))] = line.substr(end);
  })) {
  }

  struct Item : queue::OrderedTask {
    const PlayerGame* game = nullptr;
    std::string name;
    std::optional<GameDecisions> recalled;
  };
  std::vector<GameDecisions> decisions;
  std::unordered_set<std::uint64_t> seen;
  double games_done = 0;
  auto next = player.games.begin();
  const auto take = [&]() -> std::optional<Item> {
    if (next == player.games.end()) {
      return std::nullopt;
    }
    std::optional<Item> item = Item();
    item->game = &*next++;
    item->name = fmt::format("{:08x}", checksum_of_game(*item->game));
    if (const auto line = earlier.find(item->name); line != earlier.end()) {
      item->recalled = decisions_in(line->second, *item->game);
    }
    item->done = item->recalled.has_value();
    return item;
  };
  const auto work = [&](queue::Task& task, queue::Worker& worker) {
    task.reply = search_game(*static_cast<Item&>(task).game, limits, searches, worker);
  };
  queue::in_order<Item>(searches.queue(), take, work, [&](Item& item) {
    ++games_done;
    if (!item.recalled) {
      saved.add(item.name + item.reply);
      progress(games_done / static_cast<double>(player.games.size()));
    }
    const GameDecisions all =
        item.recalled ? *item.recalled : decisions_in(item.reply, *item.game).value();
    GameDecisions fresh;
    auto decision = all.begin();
    for_each_choice(*item.game, [&](const Game& so_far, Move /*played*/) {
      if (seen.insert(so_far.position().key()).second) {
        fresh.push_back(*decision);
      }
      ++decision;
    });
    if (!fresh.empty()) {
      decisions.push_back(std::move(fresh));
    }
  });
  return decisions;
}

}  // namespace quadrille::learn
