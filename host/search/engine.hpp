#pragma once

#include <functional>
#include <vector>

#include "cards/card_set.hpp"
#include "search/control.hpp"
#include "search/evaluation.hpp"
#include "search/game.hpp"
#include "search/transposition_table.hpp"

namespace quadrille {

struct SearchResult {
  std::vector<Move> line;  ///< empty if there is no legal move
  Score score = kDraw;
  int depth = 0;  ///< 0 if the search was stopped before it had scored a move
  int deepest_ply = 0;
  std::uint64_t nodes = 0;  ///< positions made and visited
  std::uint64_t jobs = 0;
  Seconds elapsed{};

  [[nodiscard]] Move best_move() const { return line.empty() ? Move{} : line.front(); }
};

/// Iterative deepening, and what is remembered from one search to the next.
class Engine {
 public:
  using Listener = std::function<void(const SearchResult&)>;

  /// Searches with a thread for each card, until `control` says to stop. `listener` hears of each
  /// finished iteration. Throws CardError.
  SearchResult search(const CardSet& cards, const Game& game, SearchControl& control,
                      const Listener& listener = {});

  void new_game() { table_.clear(); }
  /// Throws std::bad_alloc, and then keeps the old table.
  void resize_table(int megabytes) { table_ = TranspositionTable(megabytes); }
  [[nodiscard]] const TranspositionTable& table() const { return table_; }

 private:
  Evaluator evaluator_;
  TranspositionTable table_;
};

}  // namespace quadrille
