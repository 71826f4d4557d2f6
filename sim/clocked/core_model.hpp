// qd_core with Search, clock by clock. Its deepen, exchange and network jobs get the RTL's replies
// on the RTL's clocks.
#pragma once

#include "clocked/lane_model.hpp"

namespace quadrille::clocked {

/// It is driven as CoreTransport drives the RTL, from the clock after a reset.
class CoreModel {
 public:
  CoreModel(const Identity& identity, lane::Shape shape, emulator::Leaves leaves);

  void send(wire::PacketView request) {
    append_beats(outgoing_, request);
    drained_ = false;
  }
  /// One clock, in which the host may offer a word, and may take one.
  void tick(bool offer, bool take, std::vector<wire::Packet>& replies);

  [[nodiscard]] int contexts_held() const { return lane_.contexts_held(); }
  /// The clocks for which it would only wait, if it were sent nothing.
  [[nodiscard]] Clock rest() const;
  void skip(Clock clocks) { lane_.skip(clocks); }

 private:
  /// The way in, and the lane. Gives the lane's reply.
  Offer take_requests(bool offer, bool answer_ready);
  /// Whether the way in is still, until the lane has room.
  [[nodiscard]] bool is_blocked() const;

  std::deque<Beat> outgoing_;
  SkidBuffer requests_;
  DecoderModel decoder_;
  PacketFifo queue_;
  PacketFifo exchanges_;
  SkidBuffer jobs_;
  bool drained_ = true;  ///< all of the above are empty, and need no clock
  bool granted_ = false;

  LaneModel lane_;

  SkidBuffer lane_replies_;
  ReplyArbiter arbiter_;
  SkidBuffer replies_;
  wire::Packet incoming_;
};

}  // namespace quadrille::clocked
