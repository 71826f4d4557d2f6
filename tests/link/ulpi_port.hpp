#pragma once

#include <algorithm>
#include <cmath>
#include <deque>
#include <functional>
#include <utility>

#include "link/faulty_cable.hpp"
#include "models/usb_host.hpp"
#include "usb/high_speed.hpp"

namespace quadrille::testing {

/// The driver's transfers on the simulated host, in its time. As on the timed platform, a write
/// waits for a microframe to start, and the host hears of a read when one ends.
class UlpiPort final : public ByteStream {
 public:
  explicit UlpiPort(UsbHost& host) : host_(host), deadline_(host.now() + Seconds(0.05)) {}

  void write(std::span<const std::uint8_t> bytes) override {
    waiting_.push_back({{bytes.begin(), bytes.end()}});
  }

  void read(Bytes& bytes) override {
    if (now() > deadline_) {
      throw Hang();
    }
    reads_.resize(high_speed::kQueuedReads, {Bytes(high_speed::kReadBytes)});
    const Seconds end = (std::floor(now() / high_speed::kMicroframe) + 1) * high_speed::kMicroframe;
    while (now() < end) {
      each_turn();
      if (!writes_.empty()) {
        host_.write(writes_.front());
        std::erase_if(writes_, [](const UsbHost::Transfer& each) { return each.done; });
      }
      if (reads_.empty()) {
        host_.idle();
      } else if (host_.read(reads_.front()); reads_.front().done) {
        std::copy_n(reads_.front().bytes.begin(), reads_.front().moved, std::back_inserter(bytes));
        reads_.pop_front();
      }
    }
    std::ranges::move(std::exchange(waiting_, {}), std::back_inserter(writes_));
  }

  [[nodiscard]] Seconds now() const override { return host_.now(); }
  [[nodiscard]] std::optional<LinkPace> pace() const override { return high_speed::kPace; }

  std::function<void()> each_turn = [] {};

 private:
  UsbHost& host_;
  Seconds deadline_;
  std::deque<UsbHost::Transfer> waiting_;
  std::deque<UsbHost::Transfer> writes_;
  std::deque<UsbHost::Transfer> reads_;
};

}  // namespace quadrille::testing
