#include "protocol/wire_card.hpp"

#include <functional>
#include <utility>

#include "quadrille/error.hpp"
#include "support/catch.hpp"
#include "support/reference_card.hpp"

namespace quadrille::testing {
namespace {

using wire::Packet;
using Tamper = std::function<void(Packet&)>;

/// Answers each request properly, and then lets the test spoil the reply.
class TamperedTransport final : public Transport {
 public:
  explicit TamperedTransport(const Tamper& tamper) : tamper_(tamper) {}

  void send(wire::PacketView request) override {
    Packet reply = reference_reply(request).value();
    if (request.size() == 1) {
      reply.insert(reply.end(), {wire::kMagic, wire::kProtocolVersion, 0, 0,
                                 wire::ShapeWord{.lanes = 1, .contexts = 4}.pack(), 0, 0, 0});
    }
    tamper_(reply);
    waiting_.push_back(reply);
  }
  void poll(std::vector<Packet>& replies) override { replies = std::exchange(waiting_, {}); }

 private:
  const Tamper& tamper_;
  std::vector<Packet> waiting_;
};

std::string failure_to_open(const Tamper& tamper) {
  return message_of<CardError>(
      [&] { const WireCard card(std::make_unique<TamperedTransport>(tamper)); });
}

}  // namespace

TEST_CASE("A card of another kind or version is refused, with the reason") {
  CHECK(failure_to_open([](Packet& /*reply*/) {}).empty());
  CHECK(mentions(failure_to_open([](Packet& reply) { reply[1] = 0; }), "not a Quadrille card"));
  CHECK(mentions(failure_to_open([](Packet& reply) { reply[2] = 9; }), "protocol version 9"));
  CHECK(mentions(failure_to_open([](Packet& reply) { reply[2] = 1; }), "quadrille flash BOARD"));
}

TEST_CASE("A reply that does not fit its job fails the card for good") {
  const Tamper spoil = GENERATE(values<Tamper>({
      [](Packet& reply) { reply[0] ^= 2U; },
      [](Packet& reply) { reply[0] ^= 512U; },
      [](Packet& reply) { reply[0] ^= 1U << 12U; },
      [](Packet& reply) { reply[0] ^= 1U << 24U; },
      [](Packet& reply) { reply.pop_back(); },
      [](Packet& reply) { reply.clear(); },
  }));
  Tamper tamper = [](Packet& /*reply*/) {};
  WireCard card(std::make_unique<TamperedTransport>(tamper));
  PerftJob job;
  job.depth = 2;
  card.run(job);
  CHECK(job.leaves == 400);

  tamper = spoil;
  CHECK_THROWS_AS(card.run(job), CardError);
  tamper = [](Packet& /*reply*/) {};
  CHECK_THROWS_AS(card.run(job), CardError);
}

}  // namespace quadrille::testing
