#include "match/match.hpp"

#include <fmt/format.h>

#include <cmath>
#include <future>
#include <map>
#include <mutex>

#include "os/output_file.hpp"
#include "quadrille/error.hpp"
#include "quadrille/text.hpp"
#include "search/ending.hpp"

namespace quadrille::match {
namespace {

constexpr std::string_view kTermsTag = "QuadrilleMatch";

/// All that must be the same for two games to count together. The first word is a version.
std::string terms_of(const Plan& plan) {
  const Limits& limits = plan.rules.limits;
  const ChessClock clock = limits.clock.value_or(ChessClock());
  std::string terms = fmt::format(
      "1 clock={}+{} movetime={} nodes={} depth={} adjudicate={:d} chess960={:d} seed={} "
      "openings={:x}",
      clock.left.count(), clock.increment.count(), limits.movetime.value_or(Milliseconds()).count(),
      limits.nodes.value_or(0), limits.depth, plan.rules.adjudicate,
      plan.rules.style == CastlingStyle::Chess960, plan.seed, plan.openings.checksum);
  for (const Entry& entry : plan.entries) {
    terms += entry.weights_id ? fmt::format(" weights={:x}", *entry.weights_id) : "";
  }
  return terms;
}

/// In the first game of a pair, the first entry has White.
using Pair = std::array<PgnGame, 2>;

class Match {
 public:
  Match(const Plan& plan, const std::function<void(const Tally&)>& listener)
      : plan_(plan), listener_(listener), taken_(plan.pairs) {}

  Tally run() {
    std::vector<Table> tables;
    tables.reserve(plan_.tables);
    for (int index = 0; index < std::min(plan_.tables, plan_.pairs); ++index) {
      tables.emplace_back(plan_.entries, plan_.rules);
    }
    if (plan_.pgn_path) {
      pgn_.emplace(*plan_.pgn_path).claim();
    }
    if (pgn_ && pgn_->size() > 0) {
      recall();
    }
    std::vector<std::future<void>> workers;
    workers.reserve(tables.size());
    for (Table& table : tables) {
      workers.push_back(std::async(std::launch::async, &Match::work, this, std::ref(table)));
    }
    std::ranges::for_each(workers, &std::future<void>::get);
    return tally_;
  }

 private:
  void recall() {
    Pair pair;
    read_pgn(*plan_.pgn_path, CastlingLetters::Outermost, warn_nobody, [&](PgnGame& game) {
      const int number = parse_integer<int>(game.tag("Round").value_or("")).value_or(0) - 1;
      const int white = number % 2;
      if (number < 0 || game.tag(kTermsTag) != terms_of(plan_) || game.result == "*" ||
          game.tag("White") != plan_.entries[white].name ||
          game.tag("Black") != plan_.entries[1 - white].name) {
        throw InputError("this game is not from the same match; choose another PGN file");
      }
      pair[white] = std::move(game);
      if (white == 1 && pair[0].tag("Round") == std::to_string(number) &&
          number / 2 < plan_.pairs && !taken_[number / 2]) {
        taken_[number / 2] = true;
        count(pair);
      }
    });
  }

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

  Pair play(Table& table, int number) const {
    const std::vector<Opening>& chosen = plan_.openings.chosen;
    const Opening opening =
        chosen.empty() ? invent_opening(plan_.seed, number) : chosen[number % chosen.size()];
    Pair pair;
    for (const int white : {0, 1}) {
      PgnGame& game = pair[white] = table.play(opening, white);
      game.set_tag("Event", "Quadrille match");
      game.set_tag("Date", pgn_today());
      game.set_tag("Round", std::to_string(2 * number + white + 1));
      game.set_tag(kTermsTag, terms_of(plan_));
    }
    return pair;
  }

  void work(Table& table) try {
    while (const auto number = take_pair()) {
      const Pair pair = play(table, *number);
      const std::lock_guard lock(mutex_);
      // A pair that was under way when the test ended must not undo its verdict.
      if (!decided()) {
        if (pgn_) {
          pgn_->write(to_pgn(pair[0]) + to_pgn(pair[1]));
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
  std::optional<AppendedFile> pgn_;
  std::mutex mutex_;
  std::vector<bool> taken_;  ///< by an earlier run
  int next_ = 0;
  Tally tally_;
};

}  // namespace

Tally run(const Plan& plan, const std::function<void(const Tally&)>& listener) {
  return Match(plan, listener).run();
}

}  // namespace quadrille::match
