#include "perft/frontier.hpp"

#include <algorithm>

#include "chess/move_generator.hpp"
#include "chess/perft.hpp"
#include "quadrille/error.hpp"
#include "threads/huge_pages.hpp"

namespace quadrille {
namespace {

/// With the deque's own share.
constexpr std::uint64_t kEntryBytes = 43;
/// The index is at most half full.
constexpr std::uint64_t kSlotsAnEntry = 2;
constexpr std::size_t kEntriesBetweenLooks = 4096;

[[noreturn]] void refuse_overflow() {
  throw InputError("there are 2^64 leaves or more, which is past the limit of a count");
}

}  // namespace

std::uint64_t leaves_plus(std::uint64_t leaves, std::uint64_t more) {
  if (__builtin_add_overflow(leaves, more, &leaves)) {
    refuse_overflow();
  }
  return leaves;
}

std::uint64_t leaves_times(std::uint64_t leaves, std::uint64_t paths) {
  if (__builtin_mul_overflow(leaves, paths, &leaves)) {
    refuse_overflow();
  }
  return leaves;
}

bool Frontier::advance(std::uint64_t most_bytes, const std::function<void(double)>& progress) {
  const std::uint64_t free_bytes = most_bytes - std::min(most_bytes, kEntryBytes * entries_.size());
  const std::uint64_t room = std::min<std::uint64_t>(
      free_bytes / (kEntryBytes + kSlotsAnEntry * sizeof(std::uint32_t)), INT32_MAX);
  std::uint64_t children = 0;
  for (auto entry = entries_.begin(); entry != entries_.end() && children <= room; ++entry) {
    children += perft(entry->position.unpack(), 1);
  }

  // Open addressing: each slot has 1 more than an entry's place, or 0.
  HugeVector<std::uint32_t> index(merges_ ? kSlotsAnEntry * std::min(children, room) + 1 : 0);
  std::deque<Entry> next;
  const auto add = [&](const PackedPosition& position, std::uint64_t paths) {
    if (merges_) {
      std::size_t slot = (position.hash() >> 32U) * index.size() >> 32U;
      for (; index[slot] != 0; slot = slot + 1 == index.size() ? 0 : slot + 1) {
        if (Entry& held = next[index[slot] - 1]; held.position == position) {
          held.paths = leaves_plus(held.paths, paths);
          return;
        }
      }
      index[slot] = static_cast<std::uint32_t>(next.size() + 1);
    }
    next.push_back({position, paths});
  };
  for (std::size_t place = 0; place < entries_.size(); ++place) {
    if (place % kEntriesBetweenLooks == 0) {
      progress(static_cast<double>(place) / static_cast<double>(entries_.size()));
    }
    const Position position = entries_[place].position.unpack();
    for (const FlaggedMove move : legal_moves(position)) {
      if (next.size() == room) {
        return false;
      }
      add(PackedPosition(position.after(move.move())), entries_[place].paths);
    }
  }
  entries_ = std::move(next);
  ++depth_;
  return true;
}

std::uint64_t Frontier::checksum() const {
  std::uint64_t sum = 0;
  for (const Entry& entry : entries_) {
    sum = (std::rotl(sum, 7) ^ entry.position.hash()) + entry.paths;
  }
  return sum;
}

}  // namespace quadrille
