#include "python/session.hpp"

#include <utility>

#include "cards/timed_cards.hpp"
#include "emulation/emulation.hpp"
#include "engine/card_warnings.hpp"
#include "formats/weights.hpp"
#include "jobs/leaf_count.hpp"
#include "perft/deep_count.hpp"
#include "queue/in_order.hpp"
#include "queued/proof_seats.hpp"
#include "queued/search_queue.hpp"

namespace quadrille::python {
namespace {

void stop_if(const Session::Interrupt& interrupt) {
  if (interrupt) {
    throw queue::Stopped();
  }
}

}  // namespace

Session::Session(std::vector<std::string> cards, int threads, const std::string& weights,
                 const std::string& offload, std::optional<std::string> link)
    : names_(std::move(cards)),
      threads_(threads),
      options_{.warn = [this](const std::string& text) { warn(text); },
               .link = std::move(link),
               .defers_signals = false},
      offload_{.mode = Offload::mode_named(offload)},
      weights_(load_weights(weights)),
      engine_(weights_, TranspositionTable::kDefaultMegabytes, offload_, nullptr, options_.warn) {
  this->cards();
}

const CardSet& Session::cards() {
  if (!cards_) {
    cards_.emplace(open_cards(names_, threads_, options_));
  }
  return *cards_;
}

const CardSet& Session::cards_to_search(const Offload& offload) {
  const CardSet& opened = cards();
  if (is_slowed_by_lean_card(offload, opened)) {
    warn(std::string(kLeanCardWarning));
  }
  return opened;
}

void Session::close_cards() {
  cards_.reset();
  engine_.forget_cards();
}

void Session::warn(const std::string& text) {
  const std::lock_guard lock(warnings_mutex_);
  warnings_.push_back(text);
  warned_ = true;
}

std::vector<std::string> Session::take_warnings() {
  const std::lock_guard lock(warnings_mutex_);
  return std::exchange(warnings_, {});
}

std::vector<MoveList> Session::moves(std::span<const Game> games, Mode mode) {
  std::vector<GenerateJob> jobs(games.size());
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    jobs[index].position = games[index].position();
    jobs[index].mode = mode;
  }
  return list_moves(cards(), std::move(jobs));
}

Score Session::evaluate(const Position& position) const {
  return engine_.evaluator().accumulate(position).score;
}

std::vector<std::uint64_t> Session::perft(std::span<const Game> games, int depth,
                                          const Interrupt& interrupt) {
  // A deeper count may take too long to leave whole, on a simulated card.
  constexpr int kDeepestWhole = 3;
  queue::Queue queue(queue::seats_for_contexts(cards()), &interrupt);
  DeepCounter counter(queue,
                      {.progress = [&](auto /*stage*/, double /*share*/) { stop_if(interrupt); }});
  std::vector<std::uint64_t> leaves;
  for (const Game& game : games) {
    stop_if(interrupt);
    queue::Checkpoint unsaved({}, {});
    leaves.push_back(depth <= kDeepestWhole ? count_leaves(cards(), game.position(), depth)
                                            : counter.count(game.position(), depth, unsaved));
  }
  return leaves;
}

SearchResult Session::analyse(const Game& game, Limits limits, const Interrupt& interrupt) {
  const CardSet& opened = cards_to_search(offload_);
  engine_.new_game();
  engine_.get_ready(opened);
  limits.unwanted = [&] { return interrupt.load(); };
  SearchControl control(std::move(limits));
  warned_ = false;
  SearchResult result = engine_.search(opened, game, control);
  if (warned_) {
    close_cards();  // the search may have gone on without one
  }
  stop_if(interrupt);
  return result;
}

std::vector<SearchResult> Session::analyse_each(std::span<const Game> games, const Limits& limits,
                                                const Interrupt& interrupt) {
  struct Search : queue::OrderedTask {
    std::size_t index = 0;
  };
  SearchQueue searches(cards_to_search(offload_),
                       {.weights = weights_,
                        .offload = offload_,
                        .table_megabytes = SearchQueue::table_megabytes_for(limits),
                        .warn = options_.warn},
                       &interrupt);
  std::vector<SearchResult> results(games.size());
  std::size_t next = 0;
  queue::in_order<Search>(
      searches.queue(),
      [&] {
        return next < games.size() ? std::optional(Search{{}, next++}) : std::nullopt;
      },
      [&](queue::Task& task, queue::Worker& worker) {
        const std::size_t index = static_cast<Search&>(task).index;
        results[index] = searches.search(worker, games[index], limits);
      },
      [](Search& /*done*/) {});
  return results;
}

std::vector<mate::Solution> Session::mate(std::span<const Game> games, int moves,
                                          mate::Solver::Settings settings,
                                          const Interrupt& interrupt) {
  ModelledTime* const time = cards()[0].modelled_time();
  const std::unique_ptr<Card> generator = open_host_generator(time);
  queue::Queue queue(seats_to_prove(cards(), offload_, *generator), &interrupt);
  settings.megabytes = mate::Solver::megabytes_for(moves, mate::Solver::kDefaultMegabytes);
  mate::Solver solver(queue, std::move(settings), time != nullptr ? modelled_host(*time) : nullptr);
  std::vector<mate::Solution> solutions(games.size());
  for (std::size_t index = 0; index < games.size(); ++index) {
    stop_if(interrupt);
    solver.forget();
    solver.find_keys(games[index].position(), moves, solutions[index]);
  }
  return solutions;
}

}  // namespace quadrille::python
