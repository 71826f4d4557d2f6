#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "chess/packed_position.hpp"
#include "mate/goal.hpp"
#include "threads/huge_pages.hpp"

namespace quadrille::mate {

/// A transposition table of verdicts, which threads share. An entry holds its whole position, so
/// no collision can spoil a proof.
class ProofTable {
 public:
  explicit ProofTable(int megabytes);

  [[nodiscard]] Verdict probe(const Goal& goal);
  void store(const Goal& goal, bool proved);
  /// Takes no time. No other thread may be using the table.
  void forget() { ++age_; }

 private:
  struct Entry {
    PackedPosition position;
    std::uint8_t context = 0;   ///< who attacks, and the halfmove clock if it can matter
    std::uint8_t too_few = 0;   ///< fewer plies than this do not mate
    std::uint8_t enough = 255;  ///< this many do
    std::uint8_t worth = 0;     ///< the most plies that it has been asked for
    std::uint32_t age = 0;
  };
  struct alignas(64) Bucket {
    std::atomic_flag lock;
    std::array<Entry, 3> entries;
  };

  /// Calls `use(entries, the goal's own or their end, a new one for it)` under the bucket's lock.
  template <typename Use>
  void with_bucket(const Goal& goal, Use use);

  HugeVector<Bucket> buckets_;
  std::uint32_t age_ = 0;
};

}  // namespace quadrille::mate
