#pragma once

#include <memory>

#include "link/connection.hpp"
#include "protocol/request_log.hpp"
#include "protocol/transport.hpp"

namespace quadrille {

/// Packets over the serial link. After a card reset it connects again and repeats the requests that
/// have no reply, so each still gets exactly one.
class LinkTransport final : public Transport {
 public:
  LinkTransport(std::shared_ptr<ByteStream> stream, LinkTiming timing,
                std::uint32_t seed = std::random_device()());
  ~LinkTransport() override;

  void send(wire::PacketView request) override;
  void poll(std::vector<wire::Packet>& replies) override { collect(replies, true); }
  void exchange(std::vector<wire::Packet>& replies) override { collect(replies, false); }
  [[nodiscard]] std::optional<LinkPace> pace() const override { return stream_->pace(); }
  [[nodiscard]] std::optional<Seconds> answer_time() const override { return 2 * retry_; }

 private:
  void collect(std::vector<wire::Packet>& replies, bool may_wait);

  std::shared_ptr<ByteStream> stream_;
  Seconds retry_;
  Connection connection_;
  RequestLog log_;
};

struct EchoResult {
  Seconds round_trip{};       ///< of one word
  double bytes_a_second = 0;  ///< of payload, each way at once
  std::uint64_t faults = 0;
};

/// Has the card's link send `words` words back, with no help from its core. Throws CardError if
/// they differ.
EchoResult test_echo(ByteStream& stream, LinkTiming timing, int words);

}  // namespace quadrille
