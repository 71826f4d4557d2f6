#include "link/link_transport.hpp"

#include <algorithm>

#include "quadrille/error.hpp"

namespace quadrille {
namespace {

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
  log_.add(request);
  connection_.write(request);
}

void LinkTransport::collect(std::vector<wire::Packet>& replies, bool may_wait) {
  connection_.poll(log_.arriving(), may_wait);
  log_.take_replies(replies);
  if (connection_.is_lost()) {
    const wire::Packet requests = log_.restart("check its power supply");
    connection_.open(Connection::Purpose::Jobs);
    connection_.write(requests);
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
