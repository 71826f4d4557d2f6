#include "search/engine.hpp"

#include <algorithm>

#include "cards/batch.hpp"
#include "cards/card_pool.hpp"
#include "search/deepening.hpp"

namespace quadrille {

Engine::Engine(const Weights& weights, int table_megabytes, const Offload& offload,
               std::shared_ptr<const endgame::Tables> endgames)
    : evaluator_(weights),
      offload_(offload),
      endgames_(std::move(endgames)),
      table_(table_megabytes),
      experience_(1) {}

Engine::~Engine() = default;

void Engine::new_game() {
  table_.clear();
  const std::size_t threads = experience_.size();
  experience_.clear();
  experience_.resize(threads);
}

void Engine::set_weights(const Weights& weights) {
  evaluator_ = Evaluator(weights);
  new_game();
}

void Engine::set_features(Features features) {
  features_ = features;
  new_game();
}

void Engine::set_endgames(std::shared_ptr<const endgame::Tables> endgames) {
  endgames_ = std::move(endgames);
  new_game();
}

void Engine::prepare(int threads) {
  table_.start_search();
  experience_.resize(threads);
}

/// The first thread leads, and the others help it only through the table.
SearchResult Engine::search_on(Card& card, int thread, const Game& game, SearchControl& control,
                               const Listener& listener) {
  SearchShared shared = {game,
                         evaluator_,
                         table_,
                         control,
                         control.limits().mate ? features_.without(kSelectiveFeatures) : features_,
                         endgames_.get()};
  SearchResult result;
  const Strand::Body body = [&](Strand& strand) {
    result = Deepening(shared, strand, experience_[thread]).run(thread == 0, listener);
    if (thread == 0) {
      control.stop();
    }
  };
  if (ModelledTime* const time = card.modelled_time()) {
    control.follow(*time);
  }
  if (offload_.applies_to(card)) {
    Crew crew(card, plan_offload(offload_, card, control.limits()), evaluator_.weights(), control,
              [&](Strand& strand) { Searcher(shared, strand, experience_[thread]).help(); });
    shared.crew = &crew;
    crew.run(body);
  } else {
    Strand::run_all(card, control, {&body, 1});
  }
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
  // Helpers would only repeat what the leader finds in the endgame tables.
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
    result.card_nodes += results[helper].card_nodes;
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
