#pragma once

#include "offload/crew.hpp"
#include "offload/question.hpp"
#include "search/searcher.hpp"

namespace quadrille {

/// What a searcher does only in a crew: it shares nodes with other strands, and sends subtrees to
/// the card as jobs.
class Offloader final : public Splitter {
 public:
  /// Both must outlive this, and `searcher` must not search without it.
  Offloader(Crew& crew, Searcher& searcher);

  /// Searches moves for other strands until the search is over.
  void help();

  void search_moves(Node& node) override;
  [[nodiscard]] bool splits_at(int depth) const override;
  void split(const Node& node, Step step) override;
  void poll() override;
  void report(SearchResult& result) const override;

 private:
  /// A subtree that may go to the card.
  struct Errand {
    Node node;
    Question question;
    std::uint64_t due;  ///< the node count at which it has proved worth the trip
    bool sent = false;
  };

  /// False if the host must search the node after all.
  bool run_errand(Node& node);
  void send_errand();
  void take_answer(Node& node, Score score);

  Crew& crew_;
  Searcher& searcher_;
  Errand* errand_ = nullptr;  ///< the one that the searcher is in
  SearchJob job_;
};

}  // namespace quadrille
