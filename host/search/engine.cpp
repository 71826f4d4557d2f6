#include "search/engine.hpp"

#include <algorithm>

#include "cards/batch.hpp"
#include "search/searcher.hpp"

namespace quadrille {
namespace {

/// One strand's iterations at the root.
class Deepening {
 public:
  Deepening(const SearchShared& shared, Strand& strand)
      : shared_(shared), searcher_(shared, strand) {}

  SearchResult run(bool leads, const Engine::Listener& listener) {
    SearchControl& control = shared_.control;
    if (start()) {
      for (int depth = 1; depth <= control.limits().depth && iterate(depth); ++depth) {
        if (leads && listener) {
          listener(tallied());
        }
        if (leads) {
          control.end_iteration();
        }
      }
    }
    return tallied();
  }

 private:
  /// Leaves a result that stands however soon the search stops. False if the game is over.
  bool start() {
    bool in_check = false;
    std::tie(moves_, in_check) = searcher_.root_moves();
    if (const std::vector<Move>& wanted = shared_.control.limits().root_moves; !wanted.empty()) {
      std::erase_if(moves_,
                    [&](FlaggedMove move) { return std::ranges::count(wanted, move.move()) == 0; });
    }
    if (moves_.empty()) {
      result_.score = in_check ? mated_at(0) : kDraw;
      return false;
    }
    result_.line = {moves_.front().move()};
    result_.score = searcher_.glance(moves_.front());
    return true;
  }

  /// The best move so far goes first, so even an unfinished iteration can only improve the result.
  bool iterate(int depth) {
    Score alpha = -kInfinity;
    for (auto move = moves_.begin(); move != moves_.end() && !shared_.control.stopped(); ++move) {
      const Score score = searcher_.search_root_move(*move, depth, alpha, kInfinity);
      if (score > alpha && !shared_.control.stopped()) {
        alpha = score;
        result_.line = {move->move()};
        std::ranges::copy(searcher_.continuation(), std::back_inserter(result_.line));
        result_.score = score;
        result_.depth = depth;
        std::rotate(moves_.begin(), move, move + 1);
      }
    }
    return !shared_.control.stopped();
  }

  const SearchResult& tallied() {
    searcher_.account();
    result_.deepest_ply = searcher_.deepest_ply();
    result_.nodes = shared_.control.nodes();
    result_.jobs = searcher_.jobs();
    result_.elapsed = shared_.control.elapsed();
    return result_;
  }

  SearchShared shared_;
  Searcher searcher_;
  std::vector<FlaggedMove> moves_;
  SearchResult result_;
};

}  // namespace

SearchResult Engine::search(const CardSet& cards, const Game& game, SearchControl& control,
                            const Listener& listener) {
  table_.start_search();
  const SearchShared shared{game, evaluator_, table_, control};
  std::vector<SearchResult> results(cards.size());
  on_each_card(cards, [&](int index) {
    // The other threads help only through the table.
    const bool leads = index == 0;
    const Strand::Body body = [&](Strand& strand) {
      results[index] = Deepening(shared, strand).run(leads, listener);
      if (leads) {
        control.stop();
      }
    };
    Strand::run_all(cards[index], control, {&body, 1});
  });

  SearchResult& result = results.front();
  for (int helper = 1; helper < cards.size(); ++helper) {
    result.jobs += results[helper].jobs;
  }
  result.nodes = control.nodes();
  result.elapsed = control.elapsed();
  return result;
}

}  // namespace quadrille
