#include "protocol/wire_card.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "quadrille/error.hpp"

namespace quadrille {

WireCard::WireCard(std::unique_ptr<Transport> transport)
    : transport_(std::move(transport)), in_flight_(1), free_tags_{0} {
  IdentifyJob job;
  run(job);
  identity_ = job.identity;

  const int queued = identity_.queue_words / (1 + wire::GenerateRequest::kWords);
  const int tags = std::clamp(identity_.all_contexts() + queued, 1, wire::kTagCount);
  in_flight_.resize(tags);
  for (int tag = 1; tag < tags; ++tag) {
    free_tags_.push_back(tag);
  }
}

template <typename Action>
void WireCard::guarded(Action action) {
  if (failed_) {
    throw CardError("the card has failed, and must be reopened");
  }
  try {
    action();
  } catch (const CardError&) {
    failed_ = true;
    throw;
  }
}

void WireCard::submit(GenerateJob& job) {
  require_in_range(job);
  enqueue(&job);
}

void WireCard::submit(PerftJob& job) {
  require_in_range(job);
  enqueue(&job);
}

void WireCard::submit(DeepenJob& job) {
  require_in_range(job);
  enqueue(&job);
}

void WireCard::submit(ExchangeJob& job) {
  require_in_range(job);
  enqueue(&job);
}

void WireCard::submit(NetworkJob& job) {
  require_in_range(job);
  enqueue(&job);
}

void WireCard::submit(IdentifyJob& job) { enqueue(&job); }

void WireCard::abort(Job& job) {
  guarded([&] {
    if (std::erase_if(backlog_, [&](AnyJob held) { return base_of(held) == &job; }) != 0) {
      job = {.done = true, .status = Status::Aborted};
    }
    if (const auto sent = slot_of(job); sent != in_flight_.end()) {
      transport_->send(wire::encode_abort(static_cast<int>(sent - in_flight_.begin())));
    }
  });
}

void WireCard::abandon(Job& job) {
  abort(job);
  if (const auto sent = slot_of(job); sent != in_flight_.end()) {
    sent->job.reset();
    job = {.done = true, .status = Status::Aborted};
  }
}

void WireCard::collect(void (Transport::*move_data)(std::vector<wire::Packet>&)) {
  guarded([&] {
    if (free_tags_.size() == in_flight_.size()) {
      return;
    }
    replies_.clear();
    (*transport_.*move_data)(replies_);
    for (const wire::Packet& reply : replies_) {
      deliver(reply);
    }
    send_backlog();
  });
}

Job* WireCard::base_of(AnyJob job) {
  return std::visit([](Job* base) { return base; }, job);
}

std::vector<WireCard::Slot>::iterator WireCard::slot_of(const Job& job) {
  return std::ranges::find_if(
      in_flight_, [&](const Slot& slot) { return slot.job && base_of(*slot.job) == &job; });
}

void WireCard::enqueue(AnyJob job) {
  guarded([&] {
    base_of(job)->done = false;
    backlog_.push_back(job);
    send_backlog();
  });
}

/// Each job that has a context has left the queue, unless weights are holding all of them back.
bool WireCard::has_room(int words) const {
  constexpr int kShortestJob = 1 + wire::PerftRequest::kWords;
  const int running = weights_in_flight_ > 0 ? 0 : identity_.all_contexts();
  return words_in_flight_ == 0 ||
         words_in_flight_ + words <= identity_.queue_words + running * kShortestJob;
}

void WireCard::send_backlog() {
  while (!backlog_.empty() && !free_tags_.empty()) {
    const AnyJob job = backlog_.front();
    const int tag = free_tags_.front();
    const wire::Packet request =
        std::visit([&](auto* some) { return wire::encode_request(*some, tag); }, job);
    const bool weights = std::holds_alternative<NetworkJob*>(job);
    const Slot slot = {static_cast<int>(request.size()), weights, job};
    if (!has_room(slot.words)) {
      return;
    }
    free_tags_.pop_front();
    backlog_.pop_front();
    in_flight_[tag] = slot;
    words_in_flight_ += slot.words;
    weights_in_flight_ += slot.weights ? 1 : 0;
    transport_->send(request);
  }
}

void WireCard::deliver(wire::PacketView reply) {
  const wire::Word tag = reply.empty() ? wire::kTagCount : wire::ReplyHeader::unpack(reply[0]).tag;
  if (tag >= in_flight_.size() || in_flight_[tag].words == 0) {
    throw CardError(fmt::format("the card answered tag {}, which no job has", tag));
  }
  if (const auto& owner = in_flight_[tag].job) {
    std::visit([&](auto* job) { wire::decode_reply(reply, *job); }, *owner);
  }
  words_in_flight_ -= in_flight_[tag].words;
  weights_in_flight_ -= in_flight_[tag].weights ? 1 : 0;
  in_flight_[tag] = {};
  free_tags_.push_back(static_cast<int>(tag));
}

}  // namespace quadrille
