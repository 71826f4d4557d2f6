#pragma once

#include <functional>

#include "search/node.hpp"
#include "search/result.hpp"

namespace quadrille {

class Searcher;

/// Shares one searcher's tree with helpers and a card. Without one, the search is plain alpha-beta.
class Splitter {
 public:
  /// Searches a node's next move with the given searcher. False if there was none.
  using Step = std::function<bool(Searcher&)>;

  Splitter() = default;
  Splitter(const Splitter&) = delete;
  Splitter& operator=(const Splitter&) = delete;
  virtual ~Splitter() = default;

  /// Takes the place of the searcher's move loop, which it may call.
  virtual void search_moves(Node& node) = 0;
  [[nodiscard]] virtual bool splits_at(int depth) const = 0;
  /// Makes the node a split point, and returns once all its moves are searched.
  virtual void split(const Node& node, Step step) = 0;
  /// Called every few dozen nodes.
  virtual void poll() = 0;
  /// Fills in the card's share.
  virtual void report(SearchResult& result) const = 0;
};

}  // namespace quadrille
