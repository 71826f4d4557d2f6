#include "queued/search_queue.hpp"

#include <algorithm>

#include "emulation/emulation.hpp"
#include "offload/context_search.hpp"
#include "offload/deepen_job.hpp"
#include "quadrille/error.hpp"

namespace quadrille {
namespace {

std::vector<queue::Seat> seats_to_search(const CardSet& cards, const Offload& offload) {
  std::vector<queue::Seat> seats;
  if (offload.uses_contexts(cards)) {
    seats = queue::seats_for_contexts(cards, offload.in_flight);
    for (queue::Seat& seat : seats) {
      seat.deepens = true;
    }
    return seats;
  }
  seats.reserve(cards.size());
  for (int thread = 0; thread < cards.size(); ++thread) {
    seats.push_back({&cards[thread], thread});
  }
  return seats;
}

}  // namespace

int SearchQueue::table_megabytes_for(const Limits& limits) {
  // With 128 bytes a node, an entry is hardly ever replaced.
  constexpr std::uint64_t kNodesAMegabyte = 8192;
  return static_cast<int>(
      std::min<std::uint64_t>(limits.nodes.value_or(UINT64_MAX) / kNodesAMegabyte + 1,
                              TranspositionTable::kDefaultMegabytes));
}

SearchQueue::SearchQueue(const CardSet& cards, Settings settings,
                         const std::atomic<bool>* interrupt)
    : settings_(std::move(settings)),
      queue_(seats_to_search(cards, settings_.offload), interrupt),
      ledger_(settings_.weights),
      engines_(queue_.threads()) {
  for (const queue::Seat& seat : queue_.seats()) {
    if (seat.deepens) {
      ledger_.load({&seat.card, 1});
    }
  }
}

Engine& SearchQueue::engine_of(const queue::Worker& worker) {
  std::unique_ptr<Engine>& engine = engines_[worker.seat().thread];
  if (!engine) {
    engine = std::make_unique<Engine>(settings_.weights, settings_.table_megabytes,
                                      uses_contexts() ? kSameOnEveryCard : settings_.offload,
                                      settings_.endgames, settings_.warn);
    engine->set_features(settings_.features);
  }
  return *engine;
}

void SearchQueue::new_game(const queue::Worker& worker) {
  if (!uses_contexts()) {
    engine_of(worker).new_game();
  }
}

SearchResult SearchQueue::search(queue::Worker& worker, const Game& game, const Limits& limits) {
  new_game(worker);
  return search_on(worker, game, limits);
}

SearchResult SearchQueue::search_on(queue::Worker& worker, const Game& game, Limits limits) {
  Card* card = worker.seat().card;
  std::unique_ptr<Card> generator;
  if (uses_contexts()) {
    if (!limits.root_bonus && fits_a_job(game) &&
        !(settings_.endgames &&
          at_most(endgame::kMostMen + kCapturesNearTables, game.position().occupied()))) {
      return search_on_context(game, limits, settings_.features, *card,
                               [&](DeepenJob& job) { run_isolated(worker, job); });
    }
    // The thread's seats can share its engine, as this search gives way to none of them.
    generator = open_host_generator(card->modelled_time());
    card = generator.get();
    engine_of(worker).new_game();
  }
  limits.unwanted = [&] { return worker.stopping(); };
  SearchResult result = engine_of(worker).search(*card, game, limits);
  if (worker.stopping()) {
    throw queue::Stopped();
  }
  return result;
}

void SearchQueue::run_isolated(queue::Worker& worker, DeepenJob& job) {
  constexpr int kMostTries = 10;
  Card* const card = worker.seat().card;
  CardLedger::Record& record = ledger_.of(*card);
  job.weights_id = ledger_.network().front().weights_id;
  for (int tries = 0; tries < kMostTries; ++tries) {
    const int loads_before = record.loads;
    worker.await(std::span(&job, 1));
    if (job.status != Status::OtherWeights) {
      Card::require_ok(job);
      return;
    }
    // Of the seats that a reset has failed, the first loads the card for all.
    if (record.loads == loads_before) {
      if (settings_.warn) {
        settings_.warn(std::string(kLostNetworkWarning));
      }
      record.parts_held = 0;
      ledger_.load({&card, 1});
    }
  }
  throw CardError(std::string(kUnkeptNetworkError));
}

}  // namespace quadrille
