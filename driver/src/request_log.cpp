#include "quadrille/request_log.hpp"

#include <string>

#include "quadrille/error.hpp"

namespace quadrille {
namespace {

constexpr int kMostRestartsInARow = 10;

wire::Word tag_of(wire::PacketView packet) { return wire::RequestHeader::unpack(packet[0]).tag; }

}  // namespace

void RequestLog::take_replies(std::vector<wire::Packet>& replies) {
  wire::PacketView rest = arriving_;
  while (!rest.empty() && rest.size() > wire::ReplyHeader::unpack(rest[0]).length) {
    const wire::PacketView reply = rest.first(1 + wire::ReplyHeader::unpack(rest[0]).length);
    unanswered_.remove_if(
        [&](const wire::Packet& request) { return tag_of(request) == tag_of(reply); });
    replies.emplace_back(reply.begin(), reply.end());
    rest = rest.subspan(reply.size());
    restarts_in_a_row_ = 0;
  }
  arriving_.erase(arriving_.begin(), arriving_.end() - std::ssize(rest));
}

wire::Packet RequestLog::restart(std::string_view cure) {
  if (++restarts_in_a_row_ > kMostRestartsInARow) {
    throw CardError("the card keeps resetting; " + std::string(cure));
  }
  arriving_.clear();
  wire::Packet words;
  for (const wire::Packet& request : unanswered_) {
    words.insert(words.end(), request.begin(), request.end());
  }
  return words;
}

}  // namespace quadrille
