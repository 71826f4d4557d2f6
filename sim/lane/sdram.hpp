#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "lane/entry.hpp"
#include "lane/shape.hpp"
#include "protocol/table_limits.hpp"

namespace quadrille::lane {

/// The table's second level, in a board's 16-bit SDRAM. It is direct-mapped, and a store always
/// replaces. The controller takes one access at a time, in order, each a burst of four words with
/// auto-precharge. So the model makes an access at once, and only works out when it would end.
class Sdram {
 public:
  /// An entry on its way to a context.
  struct Fetch {
    Entry entry;
    Clock due = 0;  ///< a pass that starts then or later has it in time
  };

  explicit Sdram(Shape shape)
      : check_mask_((1U << shape.check_bits) - 1),
        ready_(shape.sdram_ready),
        slots_(shape.sdram_slots) {}

  /// For the pass that starts `now`. Nothing, if the queue is too long for a node of that depth.
  [[nodiscard]] std::optional<Fetch> read(std::uint64_t key, int depth, Clock now) {
    if (!admits(depth, now)) {
      return std::nullopt;
    }
    const Slot& slot = slots_[index_of(key)];
    const bool matches = slot.epoch == epoch_ && slot.entry.check == (key & check_mask_);
    return Fetch{matches ? slot.entry : kNoEntry,
                 take_turn(now, kReadClocks) + kLatency - kTakingStage};
  }

  /// Dropped, where a read would be refused.
  void write(const TableEntry& entry, Clock now) {
    if (admits(entry.depth, now)) {
      take_turn(now, kWriteClocks);
      slots_[index_of(entry.key)] = {entry_of(entry, check_mask_, false), epoch_};
    }
  }

  /// A sweep would take half a second, so each entry carries the count of these instead.
  void clear() { ++epoch_; }

 private:
  struct Slot {
    Entry entry;
    std::uint16_t epoch = 0;
  };

  static constexpr int kQueuedAccesses = 16;
  // In clocks of 65 MHz, with a CAS latency of 2, and 2 each for tRCD, tRP and tWR.
  static constexpr int kReadClocks = 8;
  static constexpr int kWriteClocks = 9;
  static constexpr int kRefreshClocks = 5;
  static constexpr int kRefreshInterval = 500;
  /// From when the controller takes a read until a pass can have its entry.
  static constexpr int kLatency = 10;
  /// Of a pass: when its request can reach the controller, and when it needs its entry.
  static constexpr int kAskingStage = 16;
  static constexpr int kTakingStage = 10;

  /// The deeper a node is, the longer a wait it is worth. A refresh joins the queue like any other.
  bool admits(int depth, Clock now) {
    if (depth < wire::kLeastSdramDepth || slots_.empty() || now < ready_) {
      return false;
    }
    const Clock asked = now + kAskingStage;
    if (const Clock refresh = asked - asked % kRefreshInterval; refresh > refreshed_) {
      free_ = std::max(free_, refresh) + kRefreshClocks;
      refreshed_ = refresh;
    }
    const Clock ahead = std::min(2 * (depth - wire::kLeastSdramDepth + 1), kQueuedAccesses - 2);
    return free_ <= asked + ahead * kReadClocks;
  }

  /// When the access starts.
  Clock take_turn(Clock now, int clocks) {
    const Clock start = std::max(free_, now + kAskingStage);
    free_ = start + clocks;
    return start;
  }

  [[nodiscard]] std::size_t index_of(std::uint64_t key) const {
    return (key >> 32U) * slots_.size() >> 32U;
  }

  unsigned check_mask_;
  Clock ready_;
  std::vector<Slot> slots_;
  std::uint16_t epoch_ = 0;
  Clock free_ = 0;  ///< when the last access that has been asked for ends
  Clock refreshed_ = 0;
};

}  // namespace quadrille::lane
