#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>

#include "quadrille/move.hpp"
#include "search/score.hpp"
#include "threads/huge_pages.hpp"

namespace quadrille {

/// Threads share it without locks, since an entry is one word. An
/// entry may belong to another position, so its move is only ever a hint for the card to validate.
class TranspositionTable {
 public:
  static constexpr int kDefaultMegabytes = 16;
  static constexpr int kMostMegabytes = 1 << 16;

  struct Entry {
    Move move;
    Score score;
    int depth;
    Bound bound;

    /// Whether its score holds for a search of this window.
    [[nodiscard]] bool cuts_off(Score alpha, Score beta) const {
      return bound == Bound::Exact || (bound == Bound::Lower ? score >= beta : score <= alpha);
    }
  };

  explicit TranspositionTable(int megabytes = kDefaultMegabytes);

  void clear();
  /// Makes the entries of earlier searches the first to be replaced.
  void start_search() { age_ = (age_ + 1) % kAges; }

  /// Mate scores are from the root outside the table, and from the node inside it.
  [[nodiscard]] std::optional<Entry> probe(std::uint64_t key, int ply) const;
  void store(std::uint64_t key, int ply, Entry entry);
  /// Stores a card's entry, unless a deeper one or a mate is here. Its score is no mate. With no
  /// bound, it only supplies a move where there is no entry.
  void import(std::uint64_t key, Entry entry);
  void prefetch(std::uint64_t key) const { __builtin_prefetch(&buckets_[index_of(key)]); }

  /// How much of a sample the current search has written, in thousandths.
  [[nodiscard]] int permille_full() const;

 private:
  static constexpr int kAges = 8;
  static constexpr std::uint64_t kCheckMask = (1U << 21U) - 1;

  struct Slot {
    std::uint64_t check : 21;
    std::uint64_t bound : 2;
    std::uint64_t age : 3;
    std::uint64_t depth : 7;
    std::uint64_t move : 15;
    std::int64_t score : 16;
  };
  struct alignas(32) Bucket {
    std::array<std::atomic<Slot>, 4> slots;
  };
  static_assert(std::atomic<Slot>::is_always_lock_free);

  [[nodiscard]] std::size_t index_of(std::uint64_t key) const {
    return (key >> 32U) * buckets_.size() >> 32U;
  }

  HugeVector<Bucket> buckets_;
  int age_ = 0;
};

}  // namespace quadrille
