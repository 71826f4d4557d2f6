#include "engine/engine.hpp"

#include <algorithm>
#include <utility>

#include "emulation/emulation.hpp"
#include "jobs/card_pool.hpp"
#include "offload/shared_search.hpp"
#include "search/iterative_deepening.hpp"
#include "threads/threads.hpp"

namespace quadrille {

Engine::Engine(const WeightSet& weights, int table_megabytes, const Offload& offload,
               std::shared_ptr<const endgame::Prober> endgames, Warn warn)
    : evaluator_(weights),
      offload_(offload),
      endgames_(std::move(endgames)),
      warn_(std::move(warn)),
      ledger_(weights),
      tt_(table_megabytes),
      histories_(1) {}

Engine::~Engine() = default;

void Engine::get_ready(const CardSet& cards) {
  for (const auto& card : cards.all()) {
    if (can_search(*card) && offload_.applies_to(*card) &&
        (card == cards.all().front() || !is_emulator(*card))) {
      ledger_.load(cards_behind(*card));
    }
  }
}

void Engine::new_game() {
  ledger_.new_game();
  tt_.clear();
  const std::size_t threads = histories_.size();
  histories_.clear();
  histories_.resize(threads);
}

void Engine::set_weights(const WeightSet& weights) {
  evaluator_ = Evaluator(weights);
  ledger_ = CardLedger(weights);
  new_game();
}

void Engine::set_features(Features features) {
  features_ = features;
  new_game();
}

void Engine::set_parameters(const Parameters& parameters) {
  parameters_ = parameters;
  new_game();
}

void Engine::set_endgames(std::shared_ptr<const endgame::Prober> endgames) {
  endgames_ = std::move(endgames);
  new_game();
}

void Engine::set_syzygy(std::shared_ptr<const syzygy::Prober> tables) {
  syzygy_ = std::move(tables);
  new_game();
}

void Engine::prepare(int threads) {
  tt_.start_search();
  histories_.resize(threads);
}

/// Lazy SMP: every thread searches the whole tree, and the others help the first only through the
/// transposition table.
SearchResult Engine::search_on(Card& card, int thread, const Game& game, SearchControl& control,
                               const Listener& listener) {
  const SearchContext context = {
      game, evaluator_, tt_, control,
      control.limits().mate ? features_.without(kSelectiveFeatures) : features_, parameters_,
      endgames_.get(),
      // They know no distance to mate, and so would hide one.
      control.limits().mate ? nullptr : syzygy_.get()};
  if (ModelledTime* const time = card.modelled_time()) {
    control.follow(modelled_host(*time));
  }
  if (thread == 0 && offload_.applies_to(card)) {
    return search_beside(card, context, listener);
  }
  Searcher searcher(context, card, histories_[thread]);
  SearchResult result = IterativeDeepening(searcher).run(thread == 0, listener);
  if (thread == 0) {
    control.stop();
  }
  return result;
}

/// The main thread searches with the host's own move generator, and drives the cards meanwhile.
SearchResult Engine::search_beside(Card& card, const SearchContext& context,
                                   const Listener& listener) {
  const std::unique_ptr<Card> generator = open_host_generator(card.modelled_time());
  SharedSearch shared(cards_behind(card), ledger_, context, offload_.in_flight, warn_);
  Searcher searcher(context, *generator, histories_.front(), &shared);
  SearchResult result = IterativeDeepening(searcher).run(true, listener);
  context.control.stop();
  shared.conclude(result);
  return result;
}

SearchResult Engine::search(const CardSet& cards, const Game& game, SearchControl& control,
                            const Listener& listener) {
  std::vector<std::shared_ptr<Card>> by_thread = cards.all();
  const auto others = std::stable_partition(
      by_thread.begin(), by_thread.end(),
      [&](const auto& card) { return offload_.applies_to(*card) && !is_emulator(*card); });
  if (others - by_thread.begin() > 1) {
    by_thread.front() = std::make_shared<CardPool>(std::vector(by_thread.begin(), others));
    by_thread.erase(by_thread.begin() + 1, others);
  }
  prepare(static_cast<int>(by_thread.size()));
  // Helpers would only repeat what the main thread finds in the endgame tables.
  const int threads =
      endgames_ && endgames_->covers(game.position()) ? 1 : static_cast<int>(by_thread.size());
  std::vector<SearchResult> results(threads);
  on_threads(threads, [&](int index) {
    try {
      results[index] = search_on(*by_thread[index], index, game, control, listener);
    } catch (...) {
      control.stop();
      throw;
    }
  });

  SearchResult& result = results.front();
  for (int helper = 1; helper < threads; ++helper) {
    result.jobs += results[helper].jobs;
  }
  result.nodes = control.nodes();
  result.elapsed = control.elapsed();
  return result;
}

SearchResult Engine::search(Card& card, const Game& game, const Limits& limits) {
  prepare(1);
  SearchControl control(limits);
  return search_on(card, 0, game, control, {});
}

}  // namespace quadrille
