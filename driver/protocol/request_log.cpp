#include "protocol/request_log.hpp"

#include <string>
#include <utility>

#include "quadrille/error.hpp"

namespace quadrille {
namespace {

constexpr int kMostRestartsInARow = 10;

wire::Word tag_of(wire::PacketView packet) { return wire::RequestHeader::unpack(packet[0]).tag; }

bool answers_a_probe(wire::PacketView reply) {
  const auto header = wire::ReplyHeader::unpack(reply[0]);
  return header.tag == 0 && header.opcode == static_cast<wire::Word>(wire::Opcode::Identify);
}

}  // namespace

wire::Packet RequestLog::probe() {
  probing_ = true;
  return wire::encode_request(IdentifyJob(), 0);
}

void RequestLog::take_replies(std::vector<wire::Packet>& replies) {
  wire::PacketView rest = arriving_;
  while (!rest.empty() && rest.size() > wire::ReplyHeader::unpack(rest[0]).length) {
    const wire::PacketView reply = rest.first(1 + wire::ReplyHeader::unpack(rest[0]).length);
    rest = rest.subspan(reply.size());
    // If the host has asked for an identity too, either reply serves for either request.
    if (answers_a_probe(reply) && std::exchange(probing_, false)) {
      continue;
    }
    unanswered_.remove_if(
        [&](const wire::Packet& request) { return tag_of(request) == tag_of(reply); });
    replies.emplace_back(reply.begin(), reply.end());
    restarts_in_a_row_ = 0;
  }
  arriving_.erase(arriving_.begin(), arriving_.end() - std::ssize(rest));
}

wire::Packet RequestLog::restart(std::string_view cure) {
  if (++restarts_in_a_row_ > kMostRestartsInARow) {
    throw CardError("the card keeps resetting; " + std::string(cure));
  }
  arriving_.clear();
  probing_ = false;
  wire::Packet words;
  for (const wire::Packet& request : unanswered_) {
    words.insert(words.end(), request.begin(), request.end());
  }
  return words;
}

}  // namespace quadrille
