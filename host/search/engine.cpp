#include "search/engine.hpp"

#include "cards/batch.hpp"
#include "search/deepening.hpp"

namespace quadrille {

Engine::Engine(const Weights& weights, int table_megabytes)
    : evaluator_(weights), table_(table_megabytes), experience_(1) {}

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

void Engine::prepare(int threads) {
  table_.start_search();
  experience_.resize(threads);
}

/// The first thread leads, and the others help it only through the table.
SearchResult Engine::search_on(Card& card, int thread, const Game& game, SearchControl& control,
                               const Listener& listener) {
  const SearchShared shared = {
      game, evaluator_, table_, control,
      control.limits().mate ? features_.without(kSelectiveFeatures) : features_};
  SearchResult result;
  const Strand::Body body = [&](Strand& strand) {
    result = Deepening(shared, strand, experience_[thread]).run(thread == 0, listener);
    if (thread == 0) {
      control.stop();
    }
  };
  Strand::run_all(card, control, {&body, 1});
  return result;
}

SearchResult Engine::search(const CardSet& cards, const Game& game, SearchControl& control,
                            const Listener& listener) {
  prepare(cards.size());
  std::vector<SearchResult> results(cards.size());
  on_each_card(cards, [&](int index) {
    results[index] = search_on(cards[index], index, game, control, listener);
  });

  SearchResult& result = results.front();
  for (int helper = 1; helper < cards.size(); ++helper) {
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
