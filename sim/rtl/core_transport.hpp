#pragma once

#include <deque>
#include <utility>

#include "protocol/beat.hpp"
#include "protocol/transport.hpp"
#include "rtl/simulation.hpp"

namespace quadrille {

/// Drives the streams of a Verilated qd_core, a word a clock in each direction.
template <typename Core>
class CoreTransport : public Transport {
 public:
  explicit CoreTransport(int seed = 1) : core_(seed) {
    core_.clock();  // a lane that is a library of its own may miss the first edge
    reset();
  }

  void send(wire::PacketView request) override { wire::append_beats(outgoing_, request); }

  /// Returns in the clock that a reply ends, so that no clock is counted after the last one.
  void poll(std::vector<wire::Packet>& replies) override {
    const std::size_t before = replies.size();
    for (int clock = 0; clock < kClocksPerPoll && replies.size() == before; ++clock) {
      tick(true, true, replies);
    }
  }

  [[nodiscard]] std::optional<std::uint64_t> cycles() const override { return cycles_; }

  Simulated<Core>& core() { return core_; }

  /// One clock of reset. Whatever was on its way is lost.
  void reset() {
    outgoing_.clear();
    incoming_.clear();
    core_.request_valid_i = 0;
    core_.rst_ni = 0;
    core_.clock();
    core_.rst_ni = 1;
  }

  /// One clock, in which the host may offer a word, and may take one.
  void tick(bool offer, bool take, std::vector<wire::Packet>& replies) {
    offer = offer && !outgoing_.empty();
    core_.request_valid_i = offer;
    core_.reply_ready_i = take;
    if (offer) {
      core_.request_word_i = outgoing_.front().word;
      core_.request_last_i = outgoing_.front().last;
    }
    // The core's outputs all come from flip-flops, so they can be read before the inputs settle.
    if (offer && core_.request_ready_o != 0) {
      outgoing_.pop_front();
    }
    if (take && core_.reply_valid_o != 0) {
      incoming_.push_back(core_.reply_word_o);
      if (core_.reply_last_o != 0) {
        replies.push_back(std::exchange(incoming_, {}));
      }
    }
    core_.clock();
    ++cycles_;
  }

 private:
  static constexpr int kClocksPerPoll = 64;

  Simulated<Core> core_;
  std::deque<wire::Beat> outgoing_;
  wire::Packet incoming_;
  std::uint64_t cycles_ = 0;
};

}  // namespace quadrille
