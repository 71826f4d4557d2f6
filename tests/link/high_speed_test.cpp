// The high-speed design at its ULPI pins.
#include <fmt/format.h>

#include <set>

#include "boards/boards.hpp"
#include "jobs/batch.hpp"
#include "link/link_transport.hpp"
#include "link/ulpi_port.hpp"
#include "protocol/wire_card.hpp"
#include "selftest/sampler.hpp"
#include "selftest/search_tests.hpp"
#include "support/catch.hpp"
#include "timed/platform.hpp"

namespace quadrille::testing {
namespace {

using namespace std::chrono_literals;
using wire::FrameKind;
using wire::usb::kPacketBytes;

constexpr LinkTiming kTiming = {.retry = 1ms, .tries = 3};
constexpr Seconds kGap = std::chrono::microseconds(wire::usb::kTransferGapUs);

/// An echo connection with none of the link's recovery, so that any loss shows.
class Echo {
 public:
  Echo() {
    host.start();
    write(frame(FrameKind::OpenEcho, {}));
    read();
    rest();
  }

  /// The next frame of the stream, with this many bytes in its payload that need an escape.
  Bytes data(int words, int escapes = 0) {
    wire::Packet payload(words);
    for (wire::Word& word : payload) {
      word = 0x01010100 * (sent_.size() % 100) + (escapes-- > 0 ? wire::kFrameFlag : 0);
      sent_.push_back(word);
    }
    return frame(FrameKind::Data, payload);
  }

  void write(const Bytes& bytes) {
    UsbHost::Transfer transfer = {bytes};
    finish(transfer, &UsbHost::write);
  }

  /// Returns the length of one transfer.
  std::size_t read() {
    UsbHost::Transfer transfer = {Bytes(high_speed::kReadBytes)};
    finish(transfer, &UsbHost::read);
    for (const std::uint8_t byte : std::span(transfer.bytes).first(transfer.moved)) {
      spare_flags_ += byte == wire::kFrameFlag ? 1 : 0;
      if (const auto arrived = deframer_.push(byte)) {
        spare_flags_ -= 2;
        REQUIRE(arrived->kind() == FrameKind::Data);
        credit = static_cast<int>(arrived->control.credit);
        std::ranges::copy(arrived->payload, std::back_inserter(received_));
      }
    }
    return transfer.moved;
  }

  /// Returns the length of the last transfer.
  std::size_t read_all() {
    std::size_t length = 0;
    while (received_.size() < sent_.size()) {
      length = read();
    }
    REQUIRE(received_ == sent_);
    REQUIRE(deframer_.spoilt() == 0);
    REQUIRE(spare_flags_ == 0);
    return length;
  }

  void rest() {
    for (const Seconds end = host.now() + kGap + 2us; host.now() < end;) {
      host.idle();
    }
  }

  UsbHost host;
  int credit = 0;

 private:
  Bytes frame(FrameKind kind, const wire::Packet& payload) {
    Bytes bytes;
    wire::append_frame(bytes, {.control = {.kind = static_cast<wire::Word>(kind), .connection = 1},
                               .place = {static_cast<wire::Word>(sent_.size() - payload.size()),
                                         static_cast<wire::Word>(received_.size())},
                               .payload = payload});
    return bytes;
  }

  void finish(UsbHost::Transfer& transfer, void (UsbHost::*transact)(UsbHost::Transfer&)) {
    for (const Seconds end = host.now() + 1ms; !transfer.done; (host.*transact)(transfer)) {
      if (host.now() > end) {
        throw Hang();
      }
    }
  }

  wire::Deframer deframer_;
  int spare_flags_ = 0;  ///< beyond each frame's two
  wire::Packet sent_;
  wire::Packet received_;
};

std::unique_ptr<Card> card_on(std::shared_ptr<ByteStream> port) {
  return std::make_unique<WireCard>(std::make_unique<LinkTransport>(std::move(port), kTiming, 1));
}

/// Of proofs that end at once.
template <typename Now>
double search_jobs_a_second(const CardSet& cards, Now now) {
  Sampler sampler(1);
  std::vector<DeepenJob> jobs(2500);
  for (DeepenJob& job : jobs) {
    job.position = sampler.position();
    job.node_limit = 1;
    job.purpose = Purpose::Mate;
  }
  const Seconds start = now();
  run_batch(cards, std::span(jobs));
  const Seconds taken = now() - start;
  CHECK(std::ranges::count(agree_with_emulator(jobs, {}), false) == 0);
  return static_cast<double>(jobs.size()) / taken.count();
}

}  // namespace

TEST_CASE("The device negotiates high speed and enumerates, also after a reset", "[ulpi]") {
  UsbHost host;
  const UsbHost::Description first = host.start();
  const Bytes& bytes = first.descriptors;
  REQUIRE(bytes.size() == 18 + 9 + 9 + 2 * 7);
  const OwnDevice* const known = own_device(bytes[8] | bytes[9] << 8U, bytes[10] | bytes[11] << 8U);
  REQUIRE(known != nullptr);
  CHECK(first.product == known->product);
  CHECK_FALSE(first.serial.empty());
  CHECK(bytes[18 + 9 + 5] == 0xff);
  CHECK(Bytes(bytes.end() - 14, bytes.end()) ==
        Bytes{7, 5, 0x01, 2, 0, 2, 0, 7, 5, 0x81, 2, 0, 2, 0});
  CHECK(host.control(0x80, 8, 0, 0, 1) == Bytes{1});
  CHECK_FALSE(host.control(0x80, 6, 0x0f00, 0, 5));
  CHECK_FALSE(host.control(0xc0, 1, 0, 0, 1));
  CHECK(host.start().descriptors == bytes);
}

TEST_CASE("Transfers just under, at and over a packet arrive whole", "[ulpi]") {
  Echo echo;
  CHECK(echo.credit == wire::usb::kReceiveWords);
  for (const int size : {511, 512, 513, 1023, 1024, 1025, 0}) {
    // Flags in a row are no frame, so they make up the length.
    Bytes bytes = size > kPacketBytes + 1 ? echo.data(120) : Bytes();
    std::ranges::copy(size > 0 ? echo.data(120) : Bytes(), std::back_inserter(bytes));
    bytes.insert(bytes.begin(), size - bytes.size(), wire::kFrameFlag);
    echo.write(bytes);
    echo.read_all();
  }
  echo.write(echo.data(1));
  echo.read_all();
}

TEST_CASE("A reply of any length ends its transfer, with an empty packet if need be", "[ulpi]") {
  Echo echo;
  std::set<std::size_t> lengths;
  const auto has_all = [&] {
    return lengths.contains(511) && lengths.contains(512) && lengths.contains(513);
  };
  // 124 words come back as 510 bytes, and each escape adds one.
  for (int round = 0; round < 60 && !has_all(); ++round) {
    const int empty_before = echo.host.counts.empty_packets;
    echo.write(echo.data(124, round % 4));
    const std::size_t length = echo.read_all();
    CHECK(echo.host.counts.empty_packets - empty_before == (length == 512 ? 1 : 0));
    lengths.insert(length);
    echo.rest();
  }
  CAPTURE(lengths);
  CHECK(has_all());
}

TEST_CASE("A reply leaves at once, unless a transfer has only just ended", "[ulpi]") {
  Echo echo;
  const auto round_trip = [&] {
    const Seconds start = echo.host.now();
    echo.write(echo.data(1));
    echo.read_all();
    return (echo.host.now() - start) / kGap;
  };
  CHECK(round_trip() < 0.5);
  CHECK(round_trip() > 0.8);
}

TEST_CASE("A lost handshake or a corrupt packet is retried, and no byte comes twice", "[ulpi]") {
  Echo echo;
  for (const UsbHost::Faults faults :
       {UsbHost::Faults{.card_handshakes = 1}, {.host_handshakes = 2}, {.packets_to_card = 1}}) {
    echo.host.faults = faults;
    echo.write(echo.data(128));
    echo.read_all();
  }
  CHECK(echo.host.counts.repeats_to_card == 2);
  CHECK(echo.host.counts.repeats_to_host == 2);
  CHECK(echo.host.counts.read_naks > 0);
}

TEST_CASE("A card that cannot keep up answers NAK, and loses nothing", "[ulpi]") {
  Echo echo;
  echo.host.phy.card_hz = 7e6;
  Bytes bytes;
  for (int frame = 0; frame < 4; ++frame) {
    std::ranges::copy(echo.data(128), std::back_inserter(bytes));
  }
  echo.write(bytes);
  echo.read_all();
  CHECK(echo.host.counts.write_naks > 0);
  CHECK(echo.host.counts.pings > echo.host.counts.write_naks);
}

TEST_CASE("The data toggles restart when the host's do", "[ulpi]") {
  Echo echo;
  const std::array<std::function<void()>, 3> restarts = {
      [&] { echo.host.start(); }, [&] { echo.host.configure(); },
      [&] {
        echo.host.clear_halt(high_speed::kToCard);
        echo.host.clear_halt(high_speed::kToHost);
      }};
  for (const auto& restart : restarts) {
    // One packet each way leaves both toggles set.
    for (int round = 0; round < 2; ++round) {
      restart();
      echo.write(echo.data(0));
      echo.read();
    }
  }
  CHECK(echo.host.counts.repeats_to_host == 0);
}

TEST_CASE("Every kind of job runs through the pins, with faults on the cable", "[ulpi]") {
  UsbHost host(2);
  host.phy.interrupts_commands = true;
  host.start();
  const auto port = std::make_shared<UlpiPort>(host);
  std::mt19937 random(1);
  port->each_turn = [&] {
    if (random() % 200 == 0) {
      host.faults = {1, 1, static_cast<int>(random() % 2)};
    }
  };
  std::vector<std::string> stages;
  Selftest([&](const SelftestStage& stage) {
    CAPTURE(stage.name, stage.first_failure);
    CHECK(stage.failed == 0);
    stages.push_back(stage.name);
  }).run([&] { return card_on(port); });
  CHECK(stages == std::vector<std::string>{"identify", "generate", "perft", "network", "search",
                                           "table", "abort"});
  CHECK(host.counts.repeats_to_card > 10);
  CHECK(host.counts.repeats_to_host > 10);
  CHECK(host.phy.commands_interrupted > 10);
}

TEST_CASE("The link's model has the costs that the pins show", "[ulpi_rates]") {
  Echo echo;
  const Seconds asked = echo.host.now();
  echo.write(echo.data(0));
  echo.read();
  const Seconds answer_time = echo.host.now() - asked;

  constexpr int kBytes = 64 * kPacketBytes;
  const Seconds start = echo.host.now();
  // A read is always queued, and takes its turn on the bus.
  for (UsbHost::Transfer write = {Bytes(kBytes, wire::kFrameFlag)}, read = {Bytes(kPacketBytes)};
       !write.done; echo.host.read(read)) {
    echo.host.write(write);
  }
  const double bytes_a_second = kBytes / (echo.host.now() - start).count();

  UsbHost host;
  host.start();
  const double simulated = search_jobs_a_second(CardSet(card_on(std::make_shared<UlpiPort>(host))),
                                                [&] { return host.now(); });
  fmt::print("simulated: an answer in {:.1f} us, {:.1f} MB/s, {:.0f} search jobs/s\n",
             1e6 * answer_time.count(), bytes_a_second / 1e6, simulated);
  CHECK(std::abs(answer_time / (2 * high_speed::kLatency) - 1) < 0.1);
  CHECK(std::abs(bytes_a_second / high_speed::kBytesASecond - 1) < 0.1);
  CHECK(simulated >= 100'000);
#ifdef QUADRILLE_HAS_SYSTEMC
  const timed::Slot slot = {
      *std::ranges::find(board_revisions(), "ecpix5-85f-hs", &BoardRevision::board),
      *std::ranges::find(timed::kLinks, "usb-hs", &timed::Link::name)};
  const CardSet cards(std::move(timed::open_cards({&slot, 1}).front()));
  const double modelled =
      search_jobs_a_second(cards, [&] { return cards.modelled().value().time; });
  fmt::print("modelled: {:.0f} search jobs/s\n", modelled);
  CHECK(std::abs(modelled / simulated - 1) < 0.1);
  CHECK(modelled >= 100'000);
#endif
}

}  // namespace quadrille::testing
