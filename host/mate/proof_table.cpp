#include "mate/proof_table.hpp"

#include <algorithm>

namespace quadrille::mate {

ProofTable::ProofTable(int megabytes)
    : buckets_((static_cast<std::size_t>(megabytes) << 20U) / sizeof(Bucket)) {}

template <typename Use>
void ProofTable::with_bucket(const Goal& goal, Use use) {
  const int clock = std::min(goal.position.halfmove_clock(), kFiftyMovePlies);
  const int mattering_clock = clock + goal.plies > kFiftyMovePlies ? clock + 1 : 0;
  const Entry fresh = {.position = PackedPosition(goal.position),
                       .context = static_cast<std::uint8_t>(2 * mattering_clock + goal.plies % 2),
                       .age = age_};
  Bucket& bucket = buckets_[(goal.position.key() >> 32U) * buckets_.size() >> 32U];
  while (bucket.lock.test_and_set(std::memory_order_acquire)) {
  }
  use(bucket.entries,
      std::ranges::find_if(bucket.entries,
                           [&](const Entry& entry) {
                             return entry.position == fresh.position &&
                                    entry.context == fresh.context && entry.age == age_;
                           }),
      fresh);
  bucket.lock.clear(std::memory_order_release);
}

Verdict ProofTable::probe(const Goal& goal) {
  Verdict verdict;
  with_bucket(goal, [&](const auto& entries, const Entry* own, const Entry& /*fresh*/) {
    if (own != entries.end() && (goal.plies >= own->enough || goal.plies < own->too_few)) {
      verdict = goal.plies >= own->enough;
    }
  });
  return verdict;
}

void ProofTable::store(const Goal& goal, bool proved) {
  with_bucket(goal, [&](auto& entries, Entry* own, const Entry& fresh) {
    if (own == entries.end()) {
      own = std::ranges::min_element(
          entries, {}, [&](const Entry& entry) { return entry.age == age_ ? entry.worth : 0; });
      *own = fresh;
    }
    own->worth = std::max<int>(own->worth, goal.plies);
    if (proved) {
      own->enough = std::min<int>(own->enough, goal.plies);
    } else {
      own->too_few = std::max<int>(own->too_few, goal.plies + 1);
    }
  });
}

}  // namespace quadrille::mate
