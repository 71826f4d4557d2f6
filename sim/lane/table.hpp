// The memories that a lane's contexts share, with their ports and delays.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <deque>
#include <vector>

#include "lane/entry.hpp"
#include "lane/sdram.hpp"
#include "lane/shape.hpp"

namespace quadrille::lane {

/// The transposition table, and the busy marks by which contexts defer moves. Each has one port
/// to read and one to write, so a pass may probe each once and write each once.
///
/// It is skewed-associative: each way has an index of its own. Two ways prefer deep entries, and a
/// third of half their size takes the rest. A store cannot read, so the probe chooses its way.
/// A shared job also keeps its deep entries in the SDRAM, if there is one.
/// An isolated job reserves its context's sixteenth of each way, and nothing else reaches those.
class Table {
 public:
  /// A context that is in a shared job has none.
  static constexpr int kNoSlice = -1;

  enum Way : std::uint8_t { FirstDeep, SecondDeep, Recent };

  /// From a deep way, and from the recent one. One that does not match is an empty entry.
  using Found = std::array<const Entry*, 2>;
  static constexpr Found kNothing = {&kNoEntry, &kNoEntry};

  /// What one pass does to these memories.
  struct Write {
    bool uses_port = false;
    bool stores = false;
    bool busy = false;
    bool age = false;
    Way way = Recent;
    std::uint32_t mark = 0;
    int slice = kNoSlice;
    TableEntry entry;
  };

  explicit Table(Shape shape);

  [[nodiscard]] Found probe(std::uint64_t key, int slice) const {
    const auto matching = [&](Way way) {
      const Entry* const entry = entry_for(key, way, slice);
      return entry != nullptr && entry->check == (key & check_mask_) ? entry : &kNoEntry;
    };
    const Entry* const first = matching(FirstDeep);
    return {first->empty() ? matching(SecondDeep) : first, matching(Recent)};
  }

  /// Where a search of `depth` is to go, by what the same probe reads. It takes the place of its
  /// own position's entry or the shallower one, if that is older or no deeper. `luck` adds plies
  /// against another position's, so that deep entries which nothing renews die out.
  [[nodiscard]] Way way_for(std::uint64_t key, int slice, int depth, int luck) const {
    std::array<int, 2> ranks{};
    for (const Way way : {FirstDeep, SecondDeep}) {
      const Entry* const entry = entry_for(key, way, slice);
      if (entry == nullptr) [[unlikely]] {
        ranks[way] = INT8_MAX;
        continue;
      }
      ranks[way] = entry->age == age_of(slice) ? entry->depth : 0;
      if (entry->check == (key & check_mask_) && !entry->empty()) {
        return depth >= ranks[way] ? way : Recent;
      }
    }
    const Way shallower = ranks[SecondDeep] < ranks[FirstDeep] ? SecondDeep : FirstDeep;
    return depth + luck >= ranks[shallower] ? shallower : Recent;
  }

  /// Asks the SDRAM, if it may know more than the probe `found`, and has time.
  [[nodiscard]] std::optional<Sdram::Fetch> fetch(std::uint64_t key, int slice, int depth,
                                                  Found found) {
    const bool known = std::max(found[0]->depth, found[1]->depth) >= wire::kLeastSdramDepth;
    return known || slice != kNoSlice ? std::nullopt : sdram_.read(key, depth, clock_);
  }
  [[nodiscard]] bool has_come(const Sdram::Fetch& fetch) const { return clock_ >= fetch.due; }

  /// For a pass that may probe or store, since it cannot know in time that it will do neither.
  void take_port() { writes_[now_].uses_port = true; }
  /// Of the pass that started `clocks` ago, which is less than the delay.
  [[nodiscard]] const Write& write_of(unsigned clocks) const {
    return writes_[(now_ + kWriteDelay - clocks) % kWriteDelay];
  }

  /// False if an isolated job has reserved the place.
  [[nodiscard]] bool has_place_for(const Write& write) const {
    return entry_for(write.entry.key, write.way, write.slice) != nullptr;
  }

  /// `entry` must hold no mate.
  void store(const TableEntry& entry, Way way, int slice) {
    Write& write = writes_[now_];
    write.stores = true;
    write.way = way;
    write.slice = slice;
    write.age = age_of(slice);
    write.entry = entry;
    if (slice == kNoSlice) {
      sdram_.write(entry, clock_);
    }
    if (entry.depth >= export_depth_ && slice == kNoSlice) [[unlikely]] {
      ++offered_;
      if (std::ssize(exports_) < wire::kExportEntries) {
        exports_.push_back(entry);
      }
    }
  }

  /// Names the search of a position to a depth, in a job of some age. It is never 0.
  [[nodiscard]] static std::uint32_t mark_of(std::uint64_t key, int depth, unsigned age) {
    constexpr unsigned kCellBits = std::bit_width(unsigned{kBusyCells} - 1);
    const std::uint32_t tag = 1U << 17U | ((key & 0xfffU) ^ age) << 5U | (depth & 31U);
    return tag << kCellBits | (((key >> 32U) ^ depth) % kBusyCells);
  }
  [[nodiscard]] bool is_busy(std::uint32_t mark) const { return marks_[mark % kBusyCells] == mark; }
  void set_busy(std::uint32_t mark, bool busy) {
    writes_[now_].mark = mark;
    writes_[now_].busy = busy;
  }

  /// Starts a clock. An entry from the host goes with a pass that left the ports free.
  void tick(Clock clock) {
    if (!imports_.empty() && !writes_[now_].uses_port) [[unlikely]] {
      import_one();
    }
    clock_ = clock;
    now_ = now_ + 1 == kWriteDelay ? 0 : now_ + 1;
    Write& write = writes_[now_];
    if (write.mark != 0) {
      marks_[write.mark % kBusyCells] = write.busy ? write.mark : 0;
    }
    if (write.stores) {
      put(write);
    }
    write.mark = 0;
    write.uses_port = write.stores = false;
  }
  /// Clocks after which every write so far has landed, if no pass makes another.
  [[nodiscard]] std::size_t clocks_to_settle() const { return kWriteDelay + imports_.size(); }

  /// Makes what the last search left the first to be replaced, and drops what it exported.
  void next_age();
  /// Empties all but the reserved slices.
  void clear();
  /// Empties it too.
  void reserve(int slice);
  void release(int slice) { reserved_ &= ~(1U << slice); }

  /// For the next pass that leaves the ports free.
  void import(const TableEntry& entry) { imports_.push_back(entry); }
  void drop_imports() { imports_.clear(); }
  /// Takes the job's entries, and gives it those that wait.
  void exchange(ExchangeJob& job);

 private:
  static constexpr int kSliceBits = std::bit_width(unsigned{kContexts} - 1);

  [[nodiscard]] bool age_of(int slice) const { return slice == kNoSlice && odd_age_; }
  [[nodiscard]] int bits_of(Way way) const { return deep_bits_ - (way == Recent ? 1 : 0); }
  [[nodiscard]] bool is_reserved(Way way, std::size_t index) const {
    return reserved_ != 0 && (reserved_ >> (index >> (bits_of(way) - kSliceBits)) & 1U) != 0;
  }
  /// Only a key's high word crosses the link with its check, so each index comes from that.
  [[nodiscard]] std::size_t index_of(std::uint64_t key, Way way, int slice) const {
    const std::uint32_t turned = std::rotl(static_cast<std::uint32_t>(key >> 32U), 13 * way);
    const std::uint32_t placed =
        slice == kNoSlice ? turned : std::rotr((turned & ~(kContexts - 1U)) | slice, kSliceBits);
    return placed >> (32 - bits_of(way));
  }
  /// Null if an isolated job has reserved it from a shared one.
  [[nodiscard]] const Entry* entry_for(std::uint64_t key, Way way, int slice) const {
    const std::size_t index = index_of(key, way, slice);
    return slice == kNoSlice && is_reserved(way, index) ? nullptr : &ways_[way][index];
  }

  void put(const Write& write);
  void import_one();

  int deep_bits_;  ///< of a deep way's index
  unsigned check_mask_;
  std::array<std::vector<Entry>, 3> ways_;
  Sdram sdram_;
  Clock clock_ = 0;
  unsigned reserved_ = 0;  ///< a bit for each slice
  bool odd_age_ = false;   ///< it changes with every age, whichever number that has
  std::array<std::uint32_t, kBusyCells> marks_{};
  std::array<Write, kWriteDelay> writes_{};  ///< on their way, by the clock of their pass
  unsigned now_ = 0;
  int export_depth_ = wire::kMaxDeepenDepth + 1;
  std::uint64_t offered_ = 0;
  std::deque<TableEntry> exports_;
  std::deque<TableEntry> imports_;
};

}  // namespace quadrille::lane
