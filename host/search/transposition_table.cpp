#include "search/transposition_table.hpp"

#include <algorithm>
#include <cassert>
#include <climits>

namespace quadrille {
namespace {

constexpr auto kRelaxed = std::memory_order_relaxed;

}  // namespace

TranspositionTable::TranspositionTable(int megabytes)
    : buckets_((static_cast<std::size_t>(megabytes) << 20U) / sizeof(Bucket)) {}

void TranspositionTable::clear() {
  for (Bucket& bucket : buckets_) {
    for (auto& slot : bucket.slots) {
      slot.store({}, kRelaxed);
    }
  }
  age_ = 0;
}

std::optional<TranspositionTable::Entry> TranspositionTable::probe(std::uint64_t key,
                                                                   int ply) const {
  for (const auto& shared : buckets_[index_of(key)].slots) {
    const Slot slot = shared.load(kRelaxed);
    if (slot.check == (key & kCheckMask) && slot.bound != 0) {
      return Entry{Move::from_bits(slot.move), nearer_mate(static_cast<Score>(slot.score), -ply),
                   static_cast<int>(slot.depth), static_cast<Bound>(slot.bound)};
    }
  }
  return std::nullopt;
}

void TranspositionTable::store(std::uint64_t key, int ply, Entry entry) {
  assert(entry.bound != Bound::None && 0 <= entry.depth && entry.depth <= kMaxDepth);
  assert(std::abs(entry.score) <= kMate);
  constexpr int kPliesPerAge = 4;
  const std::uint64_t check = key & kCheckMask;
  auto& slots = buckets_[index_of(key)].slots;
  std::atomic<Slot>* victim = slots.data();
  int least_worth = INT_MAX;
  for (auto& shared : slots) {
    const Slot slot = shared.load(kRelaxed);
    if (slot.check == check && slot.bound != 0) {
      if (entry.bound != Bound::Exact && slot.age == age_ && slot.depth > entry.depth + 3) {
        return;
      }
      entry.move = entry.move ? entry.move : Move::from_bits(slot.move);
      victim = &shared;
      break;
    }
    const int worth =
        slot.bound == 0 ? INT_MIN : slot.depth - kPliesPerAge * ((kAges + age_ - slot.age) % kAges);
    if (worth < least_worth) {
      least_worth = worth;
      victim = &shared;
    }
  }
  victim->store({.check = check,
                 .bound = static_cast<unsigned>(entry.bound),
                 .age = static_cast<unsigned>(age_),
                 .depth = static_cast<unsigned>(entry.depth),
                 .move = entry.move.bits(),
                 .score = nearer_mate(entry.score, ply)},
                kRelaxed);
}

void TranspositionTable::import(std::uint64_t key, Entry entry) {
  assert(!is_mate(entry.score));
  const std::optional<Entry> held = probe(key, 0);
  if (entry.bound == Bound::None) {
    if (!held && entry.move) {
      store(key, 0, {entry.move, mated_at(0), 0, Bound::Lower});  // which is true of any position
    }
  } else if (!held || (held->depth <= entry.depth && (!is_mate(held->score) || held->depth == 0))) {
    store(key, 0, entry);
  }
}

int TranspositionTable::permille_full() const {
  int used = 0;
  for (std::size_t index = 0; index < 250; ++index) {
    for (const auto& shared : buckets_[index].slots) {
      const Slot slot = shared.load(kRelaxed);
      used += slot.bound != 0 && slot.age == age_ ? 1 : 0;
    }
  }
  return used;
}

}  // namespace quadrille
