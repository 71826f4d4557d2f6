// The memories that a lane's contexts share, with their ports and delays.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <vector>

#include "lane/shape.hpp"

namespace quadrille::lane {

/// The transposition table, and the busy marks by which contexts defer moves. Each has one port
/// to read and one to write, so a pass may probe each once and write each once.
///
/// A bucket has two ways: one keeps the deepest entry of this age, and the other takes the rest.
/// An isolated job reserves its context's sixteenth of the buckets, and nothing else reaches those.
class Table {
 public:
  /// A context that is in a shared job has none.
  static constexpr int kNoSlice = -1;

  struct Entry {
    std::uint16_t check = 0;
    Move move{};
    std::int16_t score = 0;
    std::uint8_t depth = 0;
    Bound bound = Bound::None;

    [[nodiscard]] bool holds_for(Score alpha, Score beta) const {
      return bound == Bound::Exact || (bound == Bound::Lower && score >= beta) ||
             (bound == Bound::Upper && score <= alpha);
    }
  };
  /// The deeper way first. One that does not match is an empty entry.
  using Found = std::array<const Entry*, 2>;
  static const Entry kEmpty;
  static constexpr Found kNothing = {&kEmpty, &kEmpty};

  explicit Table(Shape shape)
      : buckets_(std::size_t{1} << (shape.table_bits - 1)),
        ages_(buckets_.size()),
        index_shift_(65 - shape.table_bits),
        check_mask_((1U << shape.check_bits) - 1) {}

  [[nodiscard]] Found probe(std::uint64_t key, int slice) const {
    const std::size_t index = index_of(key, slice);
    if (slice == kNoSlice && is_reserved(index)) [[unlikely]] {
      return kNothing;
    }
    const auto if_matches = [&](const Entry& entry) {
      return entry.check == (key & check_mask_) ? &entry : &kEmpty;
    };
    return {if_matches(buckets_[index][0]), if_matches(buckets_[index][1])};
  }

  /// `entry` must hold no mate.
  void store(const TableEntry& entry, int slice) {
    Write& write = writes_[now_];
    write.stores = true;
    write.slice = slice;
    write.entry = entry;
    if (entry.depth >= export_depth_ && slice == kNoSlice) [[unlikely]] {
      ++offered_;
      if (std::ssize(exports_) < wire::kExportEntries) {
        exports_.push_back(entry);
      }
    }
  }

  /// Names the search of a position to a depth. It is never 0.
  [[nodiscard]] std::uint32_t mark_of(std::uint64_t key, int depth) const {
    constexpr unsigned kCellBits = std::bit_width(unsigned{kBusyCells} - 1);
    const std::uint32_t tag = 1U << 17U | ((key & 0xfffU) ^ age_) << 5U | (depth & 31U);
    return tag << kCellBits | (((key >> 32U) ^ depth) % kBusyCells);
  }
  [[nodiscard]] bool is_busy(std::uint32_t mark) const { return marks_[mark % kBusyCells] == mark; }
  void set_busy(std::uint32_t mark, bool busy) {
    writes_[now_].mark = mark;
    writes_[now_].busy = busy;
  }

  /// Starts a clock. An entry from the host takes the write port when no pass has it.
  void tick() {
    now_ = (now_ + 1) % kWriteDelay;
    Write& write = writes_[now_];
    if (write.mark != 0) {
      marks_[write.mark % kBusyCells] = write.busy ? write.mark : 0;
      write.mark = 0;
    }
    if (write.stores) {
      put(write.entry, write.slice);
      write.stores = false;
    } else if (!imports_.empty()) [[unlikely]] {
      put(imports_.front(), kNoSlice);
      imports_.pop_front();
    }
  }
  /// Clocks after which every write so far has landed, if no pass makes another.
  [[nodiscard]] std::size_t clocks_to_settle() const { return kWriteDelay + imports_.size(); }

  /// Makes what earlier searches left the first to be replaced, and drops what they exported.
  void set_age(int age);
  /// Empties all but the reserved slices.
  void clear();
  /// Empties it too.
  void reserve(int slice);
  void release(int slice) { reserved_ &= ~(1U << slice); }

  /// Takes the job's entries, and gives it those that wait.
  void exchange(ExchangeJob& job);

 private:
  using Bucket = std::array<Entry, 2>;
  struct Write {
    bool stores = false;
    bool busy = false;
    std::uint32_t mark = 0;
    int slice = kNoSlice;
    TableEntry entry;
  };

  [[nodiscard]] std::size_t slice_size() const { return buckets_.size() / kContexts; }
  [[nodiscard]] std::size_t index_of(std::uint64_t key, int slice) const {
    const std::size_t index = key >> index_shift_;
    return slice == kNoSlice ? index : slice * slice_size() + index / kContexts;
  }
  [[nodiscard]] bool is_reserved(std::size_t index) const {
    return reserved_ != 0 && (reserved_ >> (index / slice_size()) & 1U) != 0;
  }

  void put(const TableEntry& entry, int slice) {
    const std::size_t index = index_of(entry.key, slice);
    if (slice == kNoSlice && is_reserved(index)) [[unlikely]] {
      return;
    }
    const std::uint8_t age = slice == kNoSlice ? age_ : 0;
    Bucket& bucket = buckets_[index];
    const bool deepest = entry.depth >= bucket[0].depth || ages_[index] != age;
    ages_[index] = age;
    bucket[deepest ? 0 : 1] = Entry{static_cast<std::uint16_t>(entry.key & check_mask_), entry.move,
                                    static_cast<std::int16_t>(entry.score),
                                    static_cast<std::uint8_t>(entry.depth), entry.bound};
  }

  std::vector<Bucket> buckets_;
  /// Of the deeper ways. On the card a copy of the depth is beside each, so a store can read both.
  std::vector<std::uint8_t> ages_;
  int index_shift_;
  unsigned check_mask_;
  unsigned reserved_ = 0;  ///< a bit for each slice
  std::uint8_t age_ = 0;
  std::array<std::uint32_t, kBusyCells> marks_{};
  std::array<Write, kWriteDelay> writes_{};  ///< on their way, by the clock of their pass
  unsigned now_ = 0;
  int export_depth_ = wire::kMaxDeepenDepth + 1;
  std::uint64_t offered_ = 0;
  std::deque<TableEntry> exports_;
  std::deque<TableEntry> imports_;
};

inline constexpr Table::Entry Table::kEmpty;

}  // namespace quadrille::lane
