#pragma once

#include <cstdint>

#include "protocol/table_limits.hpp"
#include "quadrille/deepen.hpp"

namespace quadrille::lane {

/// What the transposition table keeps of a search, in 45 bits.
struct Entry {
  std::uint16_t check = 0;
  Move move{};  ///< without its promotion
  std::int16_t score = 0;
  std::uint8_t depth = 0;
  Bound bound : 2 = Bound::None;
  bool age : 1 = false;

  [[nodiscard]] bool empty() const { return bound == Bound::None && !move; }
  [[nodiscard]] bool holds_for(Score alpha, Score beta) const {
    return bound == Bound::Exact || (bound == Bound::Lower && score >= beta) ||
           (bound == Bound::Upper && score <= alpha);
  }
};

inline constexpr Entry kNoEntry;

inline Entry entry_of(const TableEntry& whole, unsigned check_mask, bool age) {
  const TableEntry entry = whole.within(wire::kMostStoredScore);
  return Entry{static_cast<std::uint16_t>(entry.key & check_mask),
               Move(entry.move.from(), entry.move.to()),
               static_cast<std::int16_t>(entry.score),
               static_cast<std::uint8_t>(entry.bound == Bound::None ? 0 : entry.depth),
               entry.bound,
               age};
}

}  // namespace quadrille::lane
