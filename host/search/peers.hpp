#pragma once

#include <span>

#include "search/transposition_table.hpp"

namespace quadrille {

/// Searchers of the same root that share no memory with this one: a card's contexts.
class Peers {
 public:
  Peers() = default;
  Peers(const Peers&) = delete;
  Peers& operator=(const Peers&) = delete;
  virtual ~Peers() = default;

  /// Called before the first iteration, and after each. `ranked` are the root's moves, best first.
  virtual void direct(std::span<const Move> ranked, int depth) = 0;
  /// Called every few dozen nodes.
  virtual void poll() = 0;

  [[nodiscard]] bool want(int depth) const { return depth >= least_depth_; }
  virtual void share(std::uint64_t key, const TranspositionTable::Entry& entry) = 0;

 protected:
  void want_from(int depth) { least_depth_ = depth; }

 private:
  int least_depth_ = kMaxDepth + 1;
};

}  // namespace quadrille
