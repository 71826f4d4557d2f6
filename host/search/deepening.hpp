#pragma once

#include <functional>

#include "endgame/verdicts.hpp"
#include "search/result.hpp"
#include "search/searcher.hpp"

namespace quadrille {

/// One strand's iterations at the root.
class Deepening {
 public:
  using Listener = std::function<void(const SearchResult&)>;

  Deepening(const SearchShared& shared, Strand& strand, Experience& experience)
      : shared_(shared), grades_(shared.features), searcher_(shared, strand, experience) {}

  /// The strand that `leads` tells `listener` of each iteration, and decides when to stop.
  SearchResult run(bool leads, const Listener& listener);

 private:
  struct RootMove {
    FlaggedMove move;
    Variation variation{};  ///< from when it was last the best of those searched
    std::uint64_t nodes = 0;
    std::optional<endgame::Verdict> verdict{};  ///< from a root in the endgame tables
    std::optional<Score> claim{};  ///< for a draw that must be claimed: its rank among the moves
  };
  using Slot = std::vector<RootMove>::iterator;

  bool start();
  void consult_endgames();
  void rank_claims(int depth);
  bool iterate(int depth);
  void fill(Slot slot, int depth);
  Score search_from(Slot slot, int depth, int plies_saved, Score alpha, Score beta);
  [[nodiscard]] bool tables_have_decided(int depth) const;
  [[nodiscard]] bool has_found_mates(int depth) const;
  void judge_iteration(int depth);
  [[nodiscard]] Variation reported(const RootMove& root) const;
  SearchResult result();

  SearchShared shared_;
  DrawGrades grades_;
  Searcher searcher_;
  std::vector<RootMove> moves_;  ///< the best first
  int variations_ = 0;
  bool in_check_ = false;
};

}  // namespace quadrille
