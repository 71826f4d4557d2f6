#pragma once

#include <functional>

#include "search/result.hpp"
#include "search/searcher.hpp"

namespace quadrille {

/// One thread's search of the root: iterative deepening, aspiration windows and MultiPV.
class IterativeDeepening {
 public:
  using Listener = std::function<void(const SearchResult&)>;

  explicit IterativeDeepening(Searcher& searcher)
      : context_(searcher.context()), grades_(context_.features), searcher_(searcher) {}

  /// The main thread tells `listener` of each iteration, and decides when to stop.
  SearchResult run(bool main_thread, const Listener& listener);

 private:
  struct RootMove {
    FlaggedMove move;
    Variation variation{};  ///< from when it was last the best of those searched
    std::uint64_t nodes = 0;
    std::optional<endgame::ProbedMove> probed_move{};  ///< from a root in the endgame tables
    syzygy::RankedMove ranked{};                       ///< from a root in the Syzygy tables
    std::optional<Score> claim{};  ///< for a draw that must be claimed: its rank among the moves
    Score bonus = 0;               ///< which the score of `variation` includes
  };
  using Slot = std::vector<RootMove>::iterator;

  bool start();
  void direct_peers(int depth);
  void probe_tablebases();
  void probe_syzygy();
  void rank_claims(int depth);
  bool iterate(int depth);
  void aspiration_search(Slot slot, int depth);
  Score search_root(Slot slot, int depth, int reduction, Score alpha, Score beta);
  [[nodiscard]] Score plus_bonus(Score score, Score bonus) const;
  Score search_with_bonus(Node& root, FlaggedMove move, Score bonus, Score leaders_bonus) const;
  [[nodiscard]] bool tables_have_decided(int depth) const;
  [[nodiscard]] bool has_found_mates(int depth) const;
  void decide_whether_to_stop(int depth);
  [[nodiscard]] Variation reported(const RootMove& root) const;
  SearchResult result();

  const SearchContext& context_;
  DrawGrades grades_;
  Searcher& searcher_;
  std::vector<RootMove> moves_;  ///< the best first
  int multi_pv_ = 0;
  bool has_bonuses_ = false;
};

}  // namespace quadrille
