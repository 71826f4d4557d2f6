#include "learn/games.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "files/journal.hpp"
#include "learn/game_file.hpp"
#include "os/threads.hpp"
#include "quadrille/error.hpp"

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

PlayedGame play_one(Engine& engine, Card& card, std::uint64_t nodes, Random random) {
  constexpr int kFewestRandomPlies = 6;
  constexpr int kChess960OneIn = 16;
  // These games show the network how a won position is finished.
  constexpr int kPlayedOutOneIn = 8;
  constexpr Score kMostImbalance = 300;

  const Limits limits = {.nodes = 20 * nodes, .soft_nodes = nodes};
  const HomeRank rank = random() % kChess960OneIn == 0 ? random_home_rank(random) : kUsualHomeRank;
  const Ending ending = random() % kPlayedOutOneIn == 0 ? Ending::ByTheRules : Ending::Adjudicated;
  engine.new_game();
  // The bound grows, so that any weights find an opening.
  for (Score bound = kMostImbalance;; bound += bound / 8) {
    PlayedGame opening =
        random_game(rank, kFewestRandomPlies + static_cast<int>(random() % 4), random);
    Game game(start_position(rank));
    for (const PlayedGame::Turn& turn : opening.turns) {
      game.play(turn.move);
    }
    if (std::abs(engine.search(card, game, limits).score) <= bound) {
      return play_on(std::move(opening), engine, card, limits, ending);
    }
  }
}

/// The file, and which games it holds. Threads may share it.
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
    GameReader reader(path, InputFile::Use::Output);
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

  /// The number of a game that nobody has played or begun. None after `close`.
  std::optional<std::uint32_t> next_missing() {
    const std::lock_guard lock(mutex_);
    while (next_ < held_.size() && held_[next_]) {
      ++next_;
    }
    return next_ < held_.size() ? std::optional(next_++) : std::nullopt;
  }

  void add(const NumberedGame& numbered, const std::function<void(const GameCount&)>& progress) {
    const std::lock_guard lock(mutex_);
    file_.write(to_record(numbered));
    count(numbered);
    progress(count_);
  }

  void close() {
    const std::lock_guard lock(mutex_);
    next_ = kMostGames;
  }

  /// Once every thread has ended.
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
  std::mutex mutex_;
  std::vector<bool> held_;
  std::uint32_t next_ = 0;
  GameCount count_;
};

}  // namespace

GameCount play_games(const GamesRun& run, const CardSet& cards, const std::filesystem::path& path,
                     const std::function<void(const GameCount&)>& progress, const Warn& warn) {
  const std::string settings = fmt::format("games --nodes {} --seed {} from weights {:08x}",
                                           run.nodes, run.seed, run.weights.id());
  GameStore store(path, settings, run.games, warn);
  progress(store.finish());
  on_threads(cards.size(), [&](int card) {
    try {
      Engine engine(run.weights, 2, kSameOnEveryCard);
      engine.set_features(Features::all().without({Feature::DrawDifferentiation}));
      while (const auto number = store.next_missing()) {
        store.add(
            {*number, play_one(engine, cards[card], run.nodes, random_stream(run.seed, *number))},
            progress);
      }
    } catch (...) {
      store.close();
      throw;
    }
  });
  return store.finish();
}

}  // namespace quadrille::learn
