#include "learn/tables.hpp"

#include <fmt/format.h>

#include <deque>

#include "files/journal.hpp"
#include "learn/table_fit.hpp"

namespace quadrille::learn {
namespace {

constexpr int kRandomPlies = 8;

/// Earlier rounds' games are weaker, so a fit uses only the later half.
constexpr int rounds_fitted(int rounds_played) { return rounds_played / 2 + 1; }

std::string settings_of(const TableRun& run) {
  return fmt::format("tables --games {} --nodes {} --seed {} from weights {:08x}", run.games,
                     run.nodes, run.seed, checksum_of(to_text({run.start})));
}

class Learner {
 public:
  Learner(const TableRun& run, const CardSet& cards, const std::filesystem::path& journal_path,
          const Progress& progress)
      : run_(run), cards_(cards), journal_(journal_path, settings_of(run)), progress_(progress) {}

  std::vector<Weights> learn() {
    std::vector<Weights> history = {run_.start};
    std::vector<Sample> samples;
    std::deque<std::size_t> round_sizes;
    for (int round = 1; round <= run_.rounds; ++round) {
      const std::size_t size_before = samples.size();
      play_until(round * run_.games, history.back(), samples);
      round_sizes.push_back(samples.size() - size_before);
      if (std::ssize(round_sizes) > rounds_fitted(round)) {
        samples.erase(samples.begin(), samples.begin() + static_cast<long>(round_sizes.front()));
        round_sizes.pop_front();
      }
      history.push_back(fit_tables(history.back(), samples, random_stream(run_.seed, -round)));
    }
    return history;
  }

 private:
  void play_until(int total, const Weights& weights, std::vector<Sample>& samples) {
    constexpr int kBatchPerCard = 32;
    const auto take = [&](const PlayedGame& game) {
      add_samples(game, samples);
      progress_(++played_ / (static_cast<double>(run_.rounds) * run_.games));
    };
    while (played_ < total &&
           journal_.replay([&](std::string_view line) { take(PlayedGame::parse(line)); })) {
    }
    while (played_ < total) {
      for (const PlayedGame& game :
           play(std::min(total - played_, kBatchPerCard * cards_.size()), weights)) {
        journal_.add(game.to_text());
        take(game);
      }
    }
  }

  [[nodiscard]] std::vector<PlayedGame> play(int count, const Weights& weights) const {
    std::vector<PlayedGame> games(count);
    std::atomic<int> next = 0;
    on_threads(cards_.size(), [&](int card) {
      Engine engine({weights}, 1, kSameOnEveryCard);
      // These are for deeper searches than a run can afford, and a fit wants plain scores.
      engine.set_features(Features::all().without(
          {Feature::Aspiration, Feature::NullMove, Feature::SingularExtension,
           Feature::CorrectionHistory, Feature::QuiescenceTt, Feature::DrawDifferentiation}));
      for (int index = next++; index < count; index = next++) {
        Random random = random_stream(run_.seed, played_ + index);
        const int plies = kRandomPlies + static_cast<int>(random() % 2);
        engine.new_game();
        games[index] = play_on(random_game(kUsualHomeRank, plies, random), [&](const Game& game) {
          return engine.search(cards_[card], game, {.nodes = run_.nodes});
        });
      }
    });
    return games;
  }

  const TableRun& run_;
  const CardSet& cards_;
  Journal journal_;
  const Progress& progress_;
  int played_ = 0;
};

}  // namespace

std::vector<Weights> learn_tables(const TableRun& run, const CardSet& cards,
                                  const std::filesystem::path& journal_path,
                                  const Progress& progress) {
  return Learner(run, cards, journal_path, progress).learn();
}

}  // namespace quadrille::learn
