#include "link/link.hpp"

#include "Vserial.h"
#include "link/board_models.hpp"
#include "link/faulty_cable.hpp"
#include "protocol/wire_card.hpp"
#include "quadrille/error.hpp"
#include "support/catch.hpp"

namespace quadrille::testing {
namespace {

using namespace std::chrono_literals;

constexpr LinkTiming kByteTiming = {.retry = 5ms, .tries = 5};

/// Hands every frame from the card to the test, which may change it or drop it.
class Meddler final : public ByteStream {
 public:
  using Meddle = std::function<bool(wire::Frame&)>;

  Meddler(ByteStream& inner, Meddle meddle) : inner_(inner), meddle_(std::move(meddle)) {}

  void write(std::span<const std::uint8_t> bytes) override { inner_.write(bytes); }
  void read(Bytes& bytes) override {
    Bytes raw;
    inner_.read(raw);
    for (const std::uint8_t byte : raw) {
      if (auto frame = deframer_.push(byte); frame && meddle_(*frame)) {
        wire::append_frame(bytes, *frame);
      }
    }
  }
  [[nodiscard]] Seconds now() const override { return inner_.now(); }

 private:
  ByteStream& inner_;
  Meddle meddle_;
  wire::Deframer deframer_;
};

bool echoes_cleanly(SerialDevice& pins, double baud, int words) {
  pins.baud = baud;
  FaultyCable cable(pins);
  try {
    return test_echo(cable, {.retry = Seconds((1000 + 100 * words) / baud), .tries = 1}, words)
               .faults == 0;
  } catch (const LinkError&) {
    return false;
  }
}

}  // namespace

TEST_CASE("A frame has the documented bytes", "[link]") {
  Bytes bytes;
  wire::append_frame(bytes, {.control = {.kind = 1, .connection = 0x7e7d},
                             .place = {.offset = 2, .ack = 3},
                             .payload = {4}});
  CHECK(bytes == Bytes{0x7e, 1, 0, 0x7d, 0x5d, 0x7d, 0x5e, 2,    0,    3,   0,
                       4,    0, 0, 0,    0xeb, 0x7d, 0x5e, 0x75, 0x90, 0x7e});
}

TEST_CASE("The UART bears a 2% error either way, at both rates of both boards", "[uart]") {
  const BoardModel board = board_model(GENERATE("ulx3s", "ecpix5"));
  for (const double error : {0.98, 1.02}) {
    CAPTURE(board.fast_baud, error);
    CHECK(echoes_cleanly(*board.pins, error * board.fast_baud, 128));
    CHECK(echoes_cleanly(*board.pins, error * board.slow_baud, 32));
  }
  CHECK_FALSE(echoes_cleanly(*board.pins, 1.1 * board.fast_baud, 32));
}

TEST_CASE("A card that is reset at its slow rate is found again", "[uart]") {
  const BoardModel board = board_model("ulx3s");
  board.pins->baud = board.slow_baud;
  WireCard card(std::make_unique<LinkTransport>(std::make_shared<FaultyCable>(*board.pins),
                                                LinkTiming{1ms, 3}));
  board.pins->reset();
  PerftJob job;
  job.depth = 2;
  card.run(job);
  CHECK(job.leaves == 400);
}

TEST_CASE("Scattered faults during a long job never add up to a failure", "[link]") {
  ByteLevel<Vserial> device(1);
  const auto cable = std::make_shared<FaultyCable>(device);
  WireCard card(std::make_unique<LinkTransport>(cable, LinkTiming{0.5ms, 5}));
  for (int fault = 1; fault <= 300; ++fault) {
    cable->plan(Fault::Flip, FaultyCable::ToHost, 45 * fault);
  }
  PerftJob job;
  job.depth = 5;
  card.run(job);
  CHECK(job.leaves == 4'865'609);
  CHECK(cable->struck().at(Fault::Flip) == 300);
}

TEST_CASE("The lights show life, traffic and a corrupt frame", "[uart]") {
  Pins<Vecpix5> pins(ECPIX5_CLOCK_KHZ * 1e3, 1);
  const auto lights = [&] {
    return std::vector<int>{pins.board().alive_o, pins.board().traffic_o, pins.board().error_o};
  };
  CHECK(lights() == std::vector{1, 0, 0});
  CHECK(echoes_cleanly(pins, ECPIX5_FAST_BAUD, 4));
  CHECK(lights() == std::vector{1, 1, 0});
  pins.to_card = {1, 2, 3, wire::kFrameFlag};
  pins.run(1000);
  CHECK(lights() == std::vector{1, 1, 1});
}

TEST_CASE("Offsets wrap, and credit keeps a clean link from losing anything", "[link]") {
  ByteLevel<Vserial> device(1);
  FaultyCable cable(device);
  CHECK(test_echo(cable, kByteTiming, 70'000).faults == 0);
}

TEST_CASE("A long job is not taken for a lost one", "[link]") {
  ByteLevel<Vserial> device(1);
  const auto cable = std::make_shared<FaultyCable>(device);
  WireCard card(std::make_unique<LinkTransport>(cable, kByteTiming));
  PerftJob job;
  job.depth = 4;
  card.run(job);
  IdentifyJob identify;
  card.run(identify);
  CHECK(job.leaves == 197'281);
  CHECK(cable->now() > 10 * kByteTiming.tries * kByteTiming.retry);
  CHECK(identify.identity.accepted == 1);
}

TEST_CASE("A program that dies in mid-reply leaves nothing for the next, even with the same number",
          "[link]") {
  ByteLevel<Vserial> device(1);
  const auto cable = std::make_shared<FaultyCable>(device);
  for (int polls = 1; polls < 60; ++polls) {
    Connection killed(*cable, kByteTiming, 7);
    killed.open(Connection::Purpose::Jobs);
    PerftJob job;
    job.depth = 1;
    for (int tag = 0; tag < 30; ++tag) {
      killed.write(wire::encode_request(job, tag));
    }
    wire::Packet ignored;
    for (int left = polls; left > 0; --left) {
      killed.poll(ignored);
    }

    WireCard card(
        std::make_unique<LinkTransport>(cable, kByteTiming, polls % 2 == 0 ? 7 : polls + 100));
    job.depth = 2;
    card.run(job);
    REQUIRE(job.leaves == 400);
  }
}

TEST_CASE("A link that can never work ends in an error with its reason", "[link]") {
  ByteLevel<Vserial> device(1);
  FaultyCable cable(device);
  const auto failure = [&](const Meddler::Meddle& meddle) {
    cable.allow(5s);
    return message_of<CardError>([&] {
      const WireCard card(
          std::make_unique<LinkTransport>(std::make_shared<Meddler>(cable, meddle), kByteTiming));
    });
  };
  using wire::Frame;
  constexpr auto kClosed = static_cast<wire::Word>(wire::FrameKind::Closed);
  CHECK(failure([](Frame&) { return true; }).empty());
  CHECK(mentions(failure([](Frame&) { return false; }), "does not answer"));
  CHECK(mentions(failure([](Frame& frame) { return ++frame.control.connection != 0; }),
                 "not as a Quadrille"));
  CHECK(mentions(failure([](Frame& frame) { return (frame.place.offset = 1) != 0; }),
                 "protocol version 1"));
  CHECK(mentions(failure([](Frame& frame) {
                   frame.place.offset += frame.payload.size();
                   frame.payload.clear();
                   return true;
                 }),
                 "nothing gets through"));
  CHECK(mentions(failure([&](Frame& frame) {
                   if (!frame.payload.empty()) {
                     frame.control.kind = kClosed;
                     frame.place.offset = wire::kProtocolVersion;
                   }
                   return true;
                 }),
                 "keeps resetting"));
}

TEST_CASE("A rate that has spoilt a frame is kept if no slower one works", "[uart]") {
  const BoardModel board = board_model("ecpix5");
  const auto cable = std::make_shared<FaultyCable>(*board.pins);
  cable->plan(Fault::Flip, FaultyCable::ToHost, 200);
  std::string warning;
  Link link({.port = cable,
             .name = "the port",
             .description = {},
             .rates = {board.fast_baud, board.fast_baud / 2},
             .set_baud = [&](int baud) { board.pins->baud = baud; }},
            {.timing = {.retry = 1ms}, .warn = [&](const std::string& text) { warning = text; }});
  CHECK(link.reach() == board.fast_baud);
  CHECK(warning.starts_with("at 12000000 baud, frames are spoilt; at 6000000 baud"));
  CHECK(link.echo(8).faults == 0);
}

}  // namespace quadrille::testing
