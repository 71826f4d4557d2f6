#pragma once

#include <memory>
#include <vector>

#include "engine/engine.hpp"
#include "queue/queue.hpp"

namespace quadrille {

/// Searches many positions at once: one on each context of the cards that deepen, or else one on
/// each thread. Without a time limit, a result depends only on its position, the settings, and
/// which of those two ways it is.
class SearchQueue {
 public:
  struct Settings {
    WeightSet weights;
    Offload offload{};
    std::shared_ptr<const endgame::Prober> endgames{};
    Features features = Features::all();
    int table_megabytes = TranspositionTable::kDefaultMegabytes;  ///< for each thread
    Warn warn{};
  };

  /// As large as searches with these limits can use, since emptying a table takes time.
  static int table_megabytes_for(const Limits& limits);

  /// Loads the cards that deepen. `cards` and `interrupt` must outlive this. Throws CardError.
  SearchQueue(const CardSet& cards, Settings settings,
              const std::atomic<bool>* interrupt = nullptr);

  [[nodiscard]] queue::Queue& queue() { return queue_; }
  [[nodiscard]] bool uses_contexts() const { return queue_.seats().front().deepens; }

  /// These are for the queue's tasks, and throw queue::Stopped or CardError.
  SearchResult search(queue::Worker& worker, const Game& game, const Limits& limits);
  /// On a thread, this keeps the table and histories of the searches since `new_game`.
  SearchResult search_on(queue::Worker& worker, const Game& game, Limits limits);
  void new_game(const queue::Worker& worker);

 private:
  Engine& engine_of(const queue::Worker& worker);
  void run_isolated(queue::Worker& worker, DeepenJob& job);

  Settings settings_;
  queue::Queue queue_;
  CardLedger ledger_;
  std::vector<std::unique_ptr<Engine>> engines_;  ///< by thread, made when first needed
};

}  // namespace quadrille
