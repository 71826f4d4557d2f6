#include "learn/games.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "files/journal.hpp"
#include "learn/game_file.hpp"
#include "quadrille/error.hpp"
#include "queue/in_order.hpp"
#include "queued/search_queue.hpp"

namespace quadrille::learn {
namespace {

HomeRank random_home_rank(Random& random) {
  for (std::vector<Kind> kinds(kUsualHomeRank.begin(), kUsualHomeRank.end());;) {
    shuffle(kinds, random);
    HomeRank rank{};
    std::ranges::copy(kinds, rank.begin());
    std::array<Bitboard, King + 1> files{};
    for (int file = 0; file < 8; ++file) {
      files[rank[file]] |= bit(file);
    }
    if ((lowest(files[Bishop]) + highest(files[Bishop])) % 2 == 1 &&
        lowest(files[Rook]) < lowest(files[King]) && lowest(files[King]) < highest(files[Rook])) {
      return rank;
    }
  }
}

PlayedGame play_one(SearchQueue& searches, queue::Worker& worker, std::uint64_t nodes,
                    Random random) {
  constexpr int kFewestRandomPlies = 6;
  constexpr int kChess960OneIn = 16;
  // These games show the network how a won position is finished.
  constexpr int kPlayedOutOneIn = 8;
  constexpr Score kMostImbalance = 300;

  const Limits limits = {.nodes = 20 * nodes, .soft_nodes = nodes};
  const HomeRank rank = random() % kChess960OneIn == 0 ? random_home_rank(random) : kUsualHomeRank;
  const Ending ending = random() % kPlayedOutOneIn == 0 ? Ending::ByTheRules : Ending::Adjudicated;
  const auto search = [&](const Game& game) { return searches.search_on(worker, game, limits); };
  searches.new_game(worker);
  // The bound grows, so that any weights find an opening.
  for (Score bound = kMostImbalance;; bound += bound / 8) {
    PlayedGame opening =
        random_game(rank, kFewestRandomPlies + static_cast<int>(random() % 4), random);
    Game game(start_position(rank));
    for (const PlayedGame::Turn& turn : opening.turns) {
      game.play(turn.move);
    }
    if (std::abs(search(game).score) <= bound) {
      searches.new_game(worker);
      return play_on(std::move(opening), search, ending);
    }
  }
}

/// The file, and which games it holds.
class GameStore {
 public:
  GameStore(const std::filesystem::path& path, const std::string& settings, std::uint32_t games,
            const Warn& warn)
      : file_(path), held_(games) {
    file_.claim();
    if (const std::string heading = games_heading(settings); holds_only_part_of(path, heading)) {
      file_.cut_to(0);
      file_.write(heading);
      return;
    }
    GameReader reader(path.string(), InputFile::Use::Output);
    if (reader.settings() != settings) {
      throw InputError(
          fmt::format("{} is a run of '{}', not '{}'; repeat its settings or choose another folder",
                      path.string(), reader.settings(), settings));
    }
    if (InputFile(path, InputFile::Use::Output).packed()) {
      throw InputError(fmt::format("{} is compressed; unpack it to add games", path.string()));
    }
    while (const auto numbered = reader.next()) {
      count(*numbered);
    }
    if (const auto damage = reader.damage()) {
      warn(*damage);
    }
    if (reader.tail_is_short()) {
      file_.cut_to(reader.end_of_games());
    }
  }

  /// The number of a game that nobody has played or begun.
  std::optional<std::uint32_t> next_missing() {
    while (next_ < held_.size() && held_[next_]) {
      ++next_;
    }
    return next_ < held_.size() ? std::optional(next_++) : std::nullopt;
  }

  void add(const NumberedGame& numbered, const std::function<void(const GameCount&)>& progress) {
    file_.write(to_record(numbered));
    count(numbered);
    progress(count_);
  }

  [[nodiscard]] GameCount finish() const {
    file_.sync();
    return count_;
  }

 private:
  void count(const NumberedGame& numbered) {
    if (numbered.number < held_.size()) {
      held_[numbered.number] = true;
    }
    ++count_.games;
    count_.positions += std::ranges::count_if(
        numbered.game.turns, [](const auto& turn) { return turn.score.has_value(); });
  }

  AppendedFile file_;
  std::vector<bool> held_;
  std::uint32_t next_ = 0;
  GameCount count_;
};

}  // namespace

GameCount play_games(const GamesRun& run, const CardSet& cards, const std::filesystem::path& path,
                     const std::function<void(const GameCount&)>& progress, const Warn& warn) {
  SearchQueue searches(
      cards, {.weights = run.weights,
              .offload = run.offload.uses_contexts(cards) ? run.offload : kSameOnEveryCard,
              .features = Features::all().without({Feature::DrawDifferentiation}),
              .table_megabytes = 2,
              .warn = warn});
  const std::string settings =
      fmt::format("games --nodes {} --seed {} from weights {:08x}{}", run.nodes, run.seed,
                  run.weights.id(), searches.uses_contexts() ? " on a card's contexts" : "");
  GameStore store(path, settings, run.games, warn);
  progress(store.finish());
  struct Item : queue::OrderedTask {
    NumberedGame numbered;
  };
  queue::in_order<Item>(
      searches.queue(),
      [&] {
        const auto number = store.next_missing();
        return number ? std::optional(Item{{}, {*number, {}}}) : std::nullopt;
      },
      [&](queue::Task& task, queue::Worker& worker) {
        auto& [number, game] = static_cast<Item&>(task).numbered;
        game = play_one(searches, worker, run.nodes, random_stream(run.seed, number));
      },
      [&](const Item& item) { store.add(item.numbered, progress); });
  return store.finish();
}

}  // namespace quadrille::learn
