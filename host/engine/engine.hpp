#pragma once

#include <functional>
#include <vector>

#include "chess/game.hpp"
#include "common/warn.hpp"
#include "eval/evaluator.hpp"
#include "eval/weights_file.hpp"
#include "jobs/card_set.hpp"
#include "offload/card_ledger.hpp"
#include "offload/offload.hpp"
#include "search/control.hpp"
#include "search/features.hpp"
#include "search/parameters.hpp"
#include "search/result.hpp"
#include "search/tablebase.hpp"
#include "search/transposition_table.hpp"

namespace quadrille {

struct Histories;
struct SearchContext;

/// Runs searches on threads and cards, and keeps the transposition table and histories between
/// them.
class Engine {
 public:
  using Listener = std::function<void(const SearchResult&)>;

  /// `warn` hears of a card that is reset or fails during a search that goes on without it.
  explicit Engine(const WeightSet& weights = shipped_weights(),
                  int table_megabytes = TranspositionTable::kDefaultMegabytes,
                  const Offload& offload = {}, std::shared_ptr<const endgame::Prober> endgames = {},
                  Warn warn = {});
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  /// Searches until `control` says to stop. The cards that search share one thread, and
  /// each other card has its own. `listener` hears of each finished iteration. Throws CardError.
  SearchResult search(const CardSet& cards, const Game& game, SearchControl& control,
                      const Listener& listener = {});
  /// The same with one card, on this thread.
  SearchResult search(Card& card, const Game& game, const Limits& limits);

  /// Gives the cards the network, so that no search spends its time on that. Throws CardError.
  void get_ready(const CardSet& cards);
  /// Call it when the cards are closed.
  void forget_cards() { ledger_.forget_cards(); }

  /// Forgets every earlier search.
  void new_game();
  /// These five start a new game, since what is remembered no longer holds.
  void set_weights(const WeightSet& weights);
  void set_features(Features features);
  void set_parameters(const Parameters& parameters);
  void set_endgames(std::shared_ptr<const endgame::Prober> endgames);
  void set_syzygy(std::shared_ptr<const syzygy::Prober> tables);
  void set_offload(const Offload& offload) { offload_ = offload; }
  /// Throws std::bad_alloc, and then keeps the old table.
  void resize_table(int megabytes) { tt_ = TranspositionTable(megabytes); }
  [[nodiscard]] const Evaluator& evaluator() const { return evaluator_; }
  [[nodiscard]] const TranspositionTable& table() const { return tt_; }

 private:
  void prepare(int threads);
  SearchResult search_on(Card& card, int thread, const Game& game, SearchControl& control,
                         const Listener& listener);
  SearchResult search_beside(Card& card, const SearchContext& context, const Listener& listener);

  Evaluator evaluator_;
  Features features_ = Features::all();
  Parameters parameters_;
  Offload offload_;
  std::shared_ptr<const endgame::Prober> endgames_;
  std::shared_ptr<const syzygy::Prober> syzygy_;
  Warn warn_;
  CardLedger ledger_;
  TranspositionTable tt_;
  HugeVector<Histories> histories_;  ///< by thread
};

}  // namespace quadrille
