#pragma once

#include "lane/lane.hpp"
#include "timed/core.hpp"

namespace quadrille::timed {

/// The lane model in a core's time. It has a slower clock than the board's routed one, since the
/// larger design is expected to route slower.
class ClockedLane {
 public:
  using Clock = Core::Clock;

  ClockedLane(const BoardRevision& board, lane::Shape shape)
      : lane_(shape), core_khz_(board.clock_khz), lane_khz_(board.deepen_khz) {}

  lane::Lane& lane() { return lane_; }
  [[nodiscard]] Clock now() const { return now_; }
  [[nodiscard]] Seconds busy() const {
    return Seconds(static_cast<double>(lane_.passes() * lane::kContexts) / 1e3 / lane_khz_);
  }

  /// The lane cannot run ahead of a request that may yet arrive, so it catches up in slices. A job
  /// ends on its own clock, but its reply may reach the link up to a slice late.
  [[nodiscard]] std::optional<Clock> due() const {
    constexpr Clock kSlice = 512;
    return lane_.idle() ? std::nullopt : std::optional(now_ + kSlice);
  }

  /// As the lane's.
  DeepenJob* run_until(Clock end) {
    DeepenJob* const done = lane_.run_until(end * lane_khz_ / core_khz_);
    now_ = std::max(now_, done != nullptr ? lane_.now() * core_khz_ / lane_khz_ : end);
    return done;
  }

 private:
  lane::Lane lane_;
  int core_khz_;
  int lane_khz_;
  Clock now_ = 0;
};

}  // namespace quadrille::timed
