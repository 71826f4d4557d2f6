#include "quadrille/wire_card.hpp"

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
  const int tags = std::clamp(identity_.lanes * identity_.contexts + queued, 1, wire::kTagCount);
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
  if (!job.in_range()) {
    throw std::invalid_argument("a generate job's mode, skip or count is out of range");
  }
  enqueue(&job);
}

void WireCard::submit(PerftJob& job) {
  if (!job.in_range()) {
    throw std::invalid_argument("a perft job's depth is out of range");
  }
  enqueue(&job);
}

void WireCard::submit(IdentifyJob& job) { enqueue(&job); }

void WireCard::abort(Job& job) {
  guarded([&] {
    if (std::erase_if(backlog_, [&](AnyJob held) { return base_of(held) == &job; }) != 0) {
      job = {.done = true, .status = Status::Aborted};
    }
    const auto sent = std::ranges::find_if(
        in_flight_, [&](const auto& slot) { return slot && base_of(*slot) == &job; });
    if (sent != in_flight_.end()) {
      transport_->send(wire::encode_abort(static_cast<int>(sent - in_flight_.begin())));
    }
  });
}

void WireCard::poll() {
  guarded([&] {
    if (free_tags_.size() == in_flight_.size()) {
      return;
    }
    replies_.clear();
    transport_->poll(replies_);
    for (const wire::Packet& reply : replies_) {
      deliver(reply);
    }
    send_backlog();
  });
}

Job* WireCard::base_of(AnyJob job) {
  return std::visit([](Job* base) { return base; }, job);
}

void WireCard::enqueue(AnyJob job) {
  guarded([&] {
    base_of(job)->done = false;
    backlog_.push_back(job);
    send_backlog();
  });
}

void WireCard::send_backlog() {
  while (!backlog_.empty() && !free_tags_.empty()) {
    const int tag = free_tags_.front();
    free_tags_.pop_front();
    in_flight_[tag] = backlog_.front();
    backlog_.pop_front();
    std::visit([&](auto* job) { transport_->send(wire::encode_request(*job, tag)); },
               *in_flight_[tag]);
  }
}

void WireCard::deliver(wire::PacketView reply) {
  const wire::Word tag = reply.empty() ? wire::kTagCount : wire::ReplyHeader::unpack(reply[0]).tag;
  if (tag >= in_flight_.size() || !in_flight_[tag]) {
    throw CardError(fmt::format("the card answered tag {}, which no job has", tag));
  }
  std::visit([&](auto* job) { wire::decode_reply(reply, *job); }, *in_flight_[tag]);
  in_flight_[tag].reset();
  free_tags_.push_back(static_cast<int>(tag));
}

}  // namespace quadrille
