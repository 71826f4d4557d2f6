#pragma once

#include <list>
#include <map>
#include <optional>

#include "common/warn.hpp"
#include "offload/card_session.hpp"
#include "search/searcher.hpp"

namespace quadrille {

/// Lazy SMP across the link. Every context of every card searches the root beside the host, deep
/// table entries go between them all, and their reports help to choose the move.
///
/// A card that fails is left out, with a warning, and the search goes on.
class SharedSearch final : public Peers {
 public:
  /// Throws CardError if a card has failed already.
  SharedSearch(const std::vector<Card*>& cards, CardLedger& ledger, const SearchContext& context,
               std::optional<int> most_contexts, Warn warn);

  void direct(std::span<const Move> ranked, int depth) override;
  void poll() override;
  void share(std::uint64_t key, const TranspositionTable::Entry& entry) override;

  /// Ends the cards' work. `result` is the host's own, and may get another move.
  void conclude(SearchResult& result);

 private:
  struct Member {
    int contexts = 0;
    std::optional<CardSession> session{};  ///< none once the card has failed
    std::map<int, Report> reports{};       ///< the latest of each context
    std::optional<Position> ahead{};       ///< its root, once that is no longer the host's
    std::optional<DeepenJob> next{};       ///< to be sent at the next poll
  };

  [[nodiscard]] DeepenJob job_for(std::span<const Move> moves, int depth) const;
  void go_ahead(Member& member, const Report& last);
  void take(Member& member, const ExchangeJob& exchange);
  void take(Member& member, const Report& report);
  template <typename Action>
  void with_each_card(Action action);
  void drop(Member& member);

  SearchContext context_;
  Warn warn_;
  std::list<Member> members_;
  bool trusts_scores_;
  bool votes_;
  bool trades_entries_;
  std::vector<Move> root_moves_;
  std::vector<std::vector<Move>> passed_over_;  ///< by each line's jobs, sorted
  int host_depth_ = 0;
  int card_depth_ = 0;
  std::uint64_t card_nodes_ = 0;
  std::uint64_t jobs_ = 0;
};

}  // namespace quadrille
