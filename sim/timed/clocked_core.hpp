#pragma once

#include <algorithm>
#include <utility>

#include "timed/core.hpp"

namespace quadrille::timed {

/// A core that is stepped clock by clock: the RTL, or its model. Both go through this, and so meet
/// a link alike. The clock stands still while no reply is owed.
template <typename Machine>
class ClockedCore final : public Core {
 public:
  template <typename... Arguments>
  explicit ClockedCore(const BoardRevision& board, const Arguments&... arguments)
      : machine_(arguments...), clock_khz_(board.clock_khz) {}

  void accept(wire::Packet request, Clock now) override {
    run_until(now);
    const auto tag = static_cast<int>(wire::RequestHeader::unpack(request[0]).tag);
    owed_ += request == wire::encode_abort(tag) ? 0 : 1;
    machine_.send(request);
  }

  /// It cannot run ahead of a request that may yet arrive, so it catches up in slices. A reply
  /// leaves at the end of its slice.
  [[nodiscard]] std::optional<Clock> due() const override {
    if (owed_ == 0) {
      return std::nullopt;
    }
    const Clock rest = replies_.empty() ? machine_.rest() : 0;
    return ((now_ + rest) / kSlice + 1) * kSlice;
  }

  void step(std::vector<wire::Packet>& replies) override {
    run_until(due().value_or(now_));
    owed_ -= replies_.size();
    std::ranges::move(replies_, std::back_inserter(replies));
    replies_.clear();
  }

  [[nodiscard]] Seconds deepening() const override {
    return Seconds(static_cast<double>(held_) / 1e3 / clock_khz_);
  }

 private:
  static constexpr Clock kSlice = 32;

  void run_until(Clock end) {
    if (now_ < end && owed_ > replies_.size()) {
      const Clock rest = std::min<Clock>(machine_.rest(), end - now_);
      machine_.skip(static_cast<std::int64_t>(rest));
      for (now_ += rest; now_ < end && owed_ > replies_.size(); ++now_) {
        machine_.tick(true, true, replies_);
        held_ += machine_.contexts_held();
      }
    }
    now_ = std::max(now_, end);
  }

  Machine machine_;
  int clock_khz_;
  Clock now_ = 0;
  std::size_t owed_ = 0;
  std::vector<wire::Packet> replies_;  ///< of this slice
  std::uint64_t held_ = 0;             ///< clocks, summed over the contexts
};

}  // namespace quadrille::timed
