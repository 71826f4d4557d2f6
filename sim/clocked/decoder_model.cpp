#include "clocked/decoder_model.hpp"

#include "protocol/card_codec.hpp"

namespace quadrille::clocked {

DecoderModel::Queue DecoderModel::queue_for(Beat beat) const {
  constexpr std::size_t kLongestJob =
      1 + wire::ExchangeRequest::kWords + wire::kMaxEntries * wire::EntryLayout::kWords;
  if (request_.size() >= kLongestJob) {
    return Queue::None;
  }
  using enum wire::Opcode;
  const auto header = wire::RequestHeader::unpack(request_.empty() ? beat.word : request_[0]);
  switch (static_cast<wire::Opcode>(header.opcode)) {
    case Generate:
    case Perft:
    case Deepen:
    case LoadNetwork: return Queue::Jobs;
    case Exchange: return Queue::Exchanges;
    default: return Queue::None;
  }
}

bool DecoderModel::takes(Beat beat, const PacketFifo& jobs, const PacketFifo& exchanges) const {
  const Queue queue = queue_for(beat);
  return state_ == State::Reading &&
         (queue == Queue::None || (queue == Queue::Jobs ? jobs : exchanges).ready());
}

void DecoderModel::clock(Offer taken, bool answer_ready, PacketFifo& jobs, PacketFifo& exchanges) {
  mark_.reset();
  age_.reset();
  switch (state_) {
    case State::Reading:
      if (taken) {
        if (const Queue queue = queue_for(*taken); queue != Queue::None) {
          (queue == Queue::Jobs ? jobs : exchanges).write(*taken);
        }
        request_.push_back(taken->word);
        state_ = taken->last ? State::Judging : state_;
      }
      break;
    case State::Judging: state_ = State::Acting; break;
    case State::Acting: act(jobs, exchanges); break;
    case State::Answering:
      if (answer_ready) {
        answer_.pop_front();
        state_ = answer_.empty() ? State::Reading : state_;
      }
  }
}

void DecoderModel::act(PacketFifo& jobs, PacketFifo& exchanges) {
  wire::Request request = wire::decode_request(request_, identity_.capabilities);
  request_.clear();
  state_ = State::Reading;
  auto* const identify = std::get_if<IdentifyJob>(&request.job);
  if (identify != nullptr || std::holds_alternative<wire::Refusal>(request.job)) {
    if (identify != nullptr) {
      identify->identity = identity_;
    } else {
      ++identity_.refused;
    }
    jobs.discard();
    exchanges.discard();
    append_beats(answer_, wire::encode_reply(request));
    state_ = State::Answering;
  } else if (std::holds_alternative<wire::Abort>(request.job)) {
    mark_ = {request.header.tag, true};
  } else if (std::holds_alternative<ExchangeJob>(request.job)) {
    exchanges.commit();
  } else {
    jobs.commit();
    ++identity_.accepted;
    mark_ = {request.header.tag, false};
    const auto* const deepen = std::get_if<DeepenJob>(&request.job);
    if (deepen != nullptr && deepen->purpose == Purpose::Shared) {
      age_ = deepen->age;
    }
  }
}

}  // namespace quadrille::clocked
