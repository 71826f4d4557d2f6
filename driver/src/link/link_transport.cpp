#include "quadrille/link_transport.hpp"

#include <algorithm>

#include "quadrille/error.hpp"

namespace quadrille {
namespace {

constexpr int kMostResetsInARow = 10;

wire::Word tag_of(wire::PacketView packet) { return wire::RequestHeader::unpack(packet[0]).tag; }

Seconds time_echo(Connection& connection, const wire::Packet& words) {
  const Seconds start = connection.now();
  wire::Packet echo;
  connection.write(words);
  while (!connection.is_open() || echo.size() < words.size()) {
    connection.poll(echo);
    if (connection.is_lost()) {
      throw LinkError("the card was reset during the echo test");
    }
  }
  if (echo != words) {
    throw CardError("the card's echo differs from what was sent");
  }
  return connection.now() - start;
}

}  // namespace

LinkTransport::LinkTransport(std::shared_ptr<ByteStream> stream, LinkTiming timing,
                             std::uint32_t seed)
    : stream_(std::move(stream)), retry_(timing.retry), connection_(*stream_, timing, seed) {
  connection_.open(Connection::Purpose::Jobs);
}

LinkTransport::~LinkTransport() {
  try {
    connection_.close();
  } catch (const CardError&) {
    // A card that is gone has no work to stop.
  }
}

void LinkTransport::send(wire::PacketView request) {
  unanswered_.emplace_back(request.begin(), request.end());
  connection_.write(request);
}

void LinkTransport::collect(std::vector<wire::Packet>& replies, bool may_wait) {
  connection_.poll(arriving_, may_wait);
  wire::PacketView rest = arriving_;
  while (!rest.empty() && rest.size() > wire::ReplyHeader::unpack(rest[0]).length) {
    const wire::PacketView reply = rest.first(1 + wire::ReplyHeader::unpack(rest[0]).length);
    unanswered_.remove_if(
        [&](const wire::Packet& request) { return tag_of(request) == tag_of(reply); });
    replies.emplace_back(reply.begin(), reply.end());
    rest = rest.subspan(reply.size());
    resets_in_a_row_ = 0;
  }
  arriving_.erase(arriving_.begin(), arriving_.end() - std::ssize(rest));
  if (connection_.is_lost()) {
    reconnect();
  }
}

void LinkTransport::reconnect() {
  if (++resets_in_a_row_ > kMostResetsInARow) {
    throw CardError("the card keeps resetting; check its power supply");
  }
  arriving_.clear();
  connection_.open(Connection::Purpose::Jobs);
  for (const wire::Packet& request : unanswered_) {
    connection_.write(request);
  }
}

EchoResult test_echo(ByteStream& stream, LinkTiming timing, int words) {
  Connection connection(stream, timing, std::random_device()());
  connection.open(Connection::Purpose::Echo);
  time_echo(connection, {});
  wire::Packet pattern(words);
  std::ranges::generate(pattern, std::mt19937(words));
  EchoResult result;
  result.round_trip = time_echo(connection, {wire::kFrameFlag});
  result.bytes_a_second =
      static_cast<double>(sizeof(wire::Word)) * words / time_echo(connection, pattern).count();
  result.faults = connection.faults();
  return result;
}

}  // namespace quadrille
