#include "match/match.hpp"

#include <cmath>
#include <mutex>

#include "chess/outcome.hpp"
#include "match/saved_games.hpp"
#include "threads/threads.hpp"

namespace quadrille::match {
namespace {

class Match {
 public:
  Match(const Plan& plan, const std::function<void(const Tally&)>& listener)
      : plan_(plan), listener_(listener), taken_(plan.pairs) {}

  Tally run(const Warn& warn) {
    std::vector<GameRunner> runners;
    runners.reserve(plan_.concurrency);
    for (int index = 0; index < std::min(plan_.concurrency, plan_.pairs); ++index) {
      runners.emplace_back(plan_.entries, plan_.rules);
    }
    if (plan_.pgn_path) {
      saved_.emplace(*plan_.pgn_path, plan_).recall(warn, [this](int number, const Pair& pair) {
        if (number < plan_.pairs && !taken_[number]) {
          taken_[number] = true;
          count(pair);
        }
      });
    }
    on_threads(static_cast<int>(runners.size()), [&](int index) { work(runners[index]); });
    return tally_;
  }

 private:
  void count(const Pair& pair) {
    std::array<int, 2> half_points{};
    for (const int white : {0, 1}) {
      const auto whites = std::ranges::find(kResults, pair[white].result) - kResults.begin();
      half_points[white] = static_cast<int>(white == 0 ? whites : 2 - whites);
      tally_.forfeits[half_points[white] == 0 ? 0 : 1] += was_forfeited(pair[white]) ? 1 : 0;
    }
    tally_.add_pair(half_points[0], half_points[1]);
  }

  [[nodiscard]] bool decided() const {
    return plan_.sprt && std::abs(tally_.log_likelihood_ratio(*plan_.sprt)) >= Sprt::kBound;
  }

  std::optional<int> take_pair() {
    const std::lock_guard lock(mutex_);
    while (next_ < plan_.pairs && taken_[next_]) {
      ++next_;
    }
    return next_ >= plan_.pairs || decided() ? std::nullopt : std::optional(next_++);
  }

  Pair play(GameRunner& runner, int number) const {
    const std::vector<Opening>& chosen = plan_.openings.chosen;
    const Opening opening =
        chosen.empty() ? invent_opening(plan_.seed, number) : chosen[number % chosen.size()];
    return {runner.play(opening, 0), runner.play(opening, 1)};
  }

  void work(GameRunner& runner) try {
    while (const auto number = take_pair()) {
      const Pair pair = play(runner, *number);
      const std::lock_guard lock(mutex_);
      // A pair that was under way when the test ended must not undo its verdict.
      if (!decided()) {
        if (saved_) {
          saved_->add(*number, pair);
        }
        count(pair);
        listener_(tally_);
      }
    }
  } catch (...) {
    const std::lock_guard lock(mutex_);
    next_ = plan_.pairs;
    throw;
  }

  const Plan& plan_;
  const std::function<void(const Tally&)>& listener_;
  std::optional<SavedGames> saved_;
  std::mutex mutex_;
  std::vector<bool> taken_;  ///< by an earlier run
  int next_ = 0;
  Tally tally_;
};

}  // namespace

Tally run(const Plan& plan, const Warn& warn, const std::function<void(const Tally&)>& listener) {
  return Match(plan, listener).run(warn);
}

}  // namespace quadrille::match
