// qd_request_decoder and qd_control_responder, clock by clock. A position whose wrong king is in
// check is refused here, though the RTL leaves that to the lane.
#pragma once

#include "clocked/streams.hpp"
#include "quadrille/job.hpp"

namespace quadrille::clocked {

struct AbortMark {
  wire::Word tag = 0;
  bool aborted = false;
};

class DecoderModel {
 public:
  explicit DecoderModel(const Identity& identity) : identity_(identity) {}

  [[nodiscard]] bool idle() const {
    return state_ == State::Reading && request_.empty() && !mark_ && !age_;
  }
  [[nodiscard]] std::optional<AbortMark> mark() const { return mark_; }
  [[nodiscard]] std::optional<int> age() const { return age_; }
  [[nodiscard]] Offer answer() const {
    return state_ == State::Answering ? Offer(answer_.front()) : std::nullopt;
  }

  /// Whether it would take the word.
  [[nodiscard]] bool takes(Beat beat, const PacketFifo& jobs, const PacketFifo& exchanges) const;
  /// `taken` is the word that it takes.
  void clock(Offer taken, bool answer_ready, PacketFifo& jobs, PacketFifo& exchanges);

 private:
  enum class State { Reading, Judging, Acting, Answering };
  enum class Queue { None, Jobs, Exchanges };

  [[nodiscard]] Queue queue_for(Beat beat) const;
  void act(PacketFifo& jobs, PacketFifo& exchanges);

  Identity identity_;
  State state_ = State::Reading;
  wire::Packet request_;
  std::deque<Beat> answer_;
  std::optional<AbortMark> mark_;
  std::optional<int> age_;
};

}  // namespace quadrille::clocked
