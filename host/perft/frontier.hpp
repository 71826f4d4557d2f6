#pragma once

#include <cstdint>
#include <deque>
#include <functional>

#include "chess/packed_position.hpp"

namespace quadrille {

/// The sum, or the product, of two counts. Each throws InputError if it does not fit 64 bits.
std::uint64_t leaves_plus(std::uint64_t leaves, std::uint64_t more);
std::uint64_t leaves_times(std::uint64_t leaves, std::uint64_t paths);

/// The positions at some depth of a move tree, in an order that depends on nothing else.
class Frontier {
 public:
  struct Entry {
    PackedPosition position;
    std::uint64_t paths;  ///< that lead to it
  };

  /// With `merges`, each distinct position has one entry.
  Frontier(const Position& root, bool merges)
      : merges_(merges), entries_{{PackedPosition(root), 1}} {}

  /// Goes a ply deeper, unless that would take more than `most_bytes` at any moment. `progress` is
  /// told the share that is done, and may throw.
  bool advance(std::uint64_t most_bytes, const std::function<void(double)>& progress);

  [[nodiscard]] int depth() const { return depth_; }
  [[nodiscard]] const std::deque<Entry>& entries() const { return entries_; }
  /// Of the entries and their order.
  [[nodiscard]] std::uint64_t checksum() const;

 private:
  bool merges_;
  int depth_ = 0;
  std::deque<Entry> entries_;  ///< which, unlike a vector, never holds two copies
};

}  // namespace quadrille
