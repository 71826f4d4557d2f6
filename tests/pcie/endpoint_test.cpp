// The endpoint, packet by packet.
#include <bit>

#include "models/root_complex.hpp"
#include "protocol/codec.hpp"
#include "support/catch.hpp"

namespace quadrille::testing {
namespace {

using namespace wire::pcie;
using wire::Word;

constexpr std::uint64_t kShortBar = 0xf700'0000;
constexpr std::uint64_t kLongBar = 0x40'0000'0000;

void run(RootComplex& root, int rounds = 20) {
  for (; rounds > 0; --rounds) {
    root.relax();
  }
}

void start(RootComplex& root, Word flags = kRunFlag) {
  root.write(kControlRegister, 0);
  root.write(kControlRegister, flags);
  run(root, 3);
  REQUIRE((root.read(kStatusRegister) & (kRunFlag | kLostFlag)) == kRunFlag);
}

void aim(RootComplex& root, std::uint64_t address, int bits) {
  root.write(kControlRegister, 0);
  root.write_pair(kRingLowRegister, address);
  root.write(kRingBitsRegister, bits);
}

/// Each has a reply of nine words.
void identify(RootComplex& root, int first, int count) {
  for (int index = first; index < first + count; ++index) {
    root.write(kJobWindow + 4 * index, wire::encode_request(IdentifyJob(), index)[0]);
  }
}

}  // namespace

TEST_CASE("A write and a read have the published beats", "[tlp]") {
  HardBlock block(1);
  block.send({0x40000001, 0x0000000f, 0xf7000028, 0x44332211});
  block.send({0x00000001, 0x0000050f, 0xf7000028});
  CHECK(block.receive() == Tlp{0x4a000001, 0x01000004, 0x00000528, 0x44332211});
  block.send({0x00000001, 0x0000060f, 0xf7000000});
  CHECK(block.receive().back() == ('Q' << 24 | 'D' << 16 | 'R' << 8 | 'L'));
}

TEST_CASE("Any read of BAR0 is completed with its bytes, counts and addresses", "[tlp]") {
  RootComplex root(0, 2);
  start(root);
  identify(root, 0, 114);
  run(root, 200);
  std::vector<Word> bar;
  for (int offset = 0; offset < kBarBytes; offset += 4) {
    bar.push_back(root.read(offset));
  }
  CHECK(bar[kReplyWindow / 4 + 1] == wire::kMagic);
  CHECK(std::count(bar.begin() + 16, bar.begin() + kReplyWindow / 4, 0) == kReplyWindow / 4 - 16);

  std::mt19937 random(1);
  for (unsigned round = 0; round < 600; ++round) {
    const unsigned first = round < 4 ? 1024 * round : random() % bar.size();
    const unsigned most = std::min(1024 - first % 1024, round % 3 == 0 ? 1U : 80U);
    const unsigned words = round < 4 ? 1024 : 1 + random() % most;
    const Enables enables = {words == 1 ? round / 3 % 16 : 0xfU << random() % 4 & 0xfU,
                             0xfU >> random() % 4};
    const Word traffic = random() & 0x0070'3000U;
    Tlp request = read_request((round % 2 == 0 ? kShortBar : kLongBar) + std::uint64_t{4} * first,
                               words, enables, round % 256);
    request[0] |= traffic;
    if (round % 5 == 0) {
      request[0] |= 0x8000U;
      request.push_back(random());
    }
    root.block.send(request);

    // A read of no bytes counts as one of the first.
    const unsigned low = enables.first == 0 ? 1 : enables.first;
    unsigned next = 4 * first + std::countr_zero(low);
    const unsigned end = 4 * (first + words - 1) + std::bit_width(words == 1 ? low : enables.last);
    CAPTURE(round, first, words, enables.first, enables.last);
    while (next < end) {
      const Tlp completion = root.block.receive();
      const unsigned length = completion.size() - 3;
      REQUIRE(length == std::min(first + words, next / 128 * 32 + 32) - next / 4);
      Tlp expected = {0x4a00'0000 | traffic | length, 0x0100'0000 | (end - next) % 4096,
                      (request[1] & ~0xffU) | next % 128};
      for (unsigned word = next / 4; word < next / 4 + length; ++word) {
        expected.push_back(__builtin_bswap32(bar[word]));
      }
      REQUIRE(completion == expected);
      next = (next / 4 + length) * 4;
    }
  }
  CHECK(root.read(kMagicRegister) == wire::kMagic);
}

TEST_CASE("A request that cannot be served is refused, and the rest are ignored", "[tlp]") {
  HardBlock block(3);
  const auto answer = [&](const Tlp& request, unsigned marks = HardBlock::kBar0) {
    block.send(request, marks);
    return block.receive();
  };
  // Another BAR, a read across 4 KiB, a locked read, I/O each way, and an atomic operation.
  CHECK(answer(read_request(kShortBar + 0x44, 2, {0xe, 0x7}, 9), HardBlock::kBar1) ==
        Tlp{0x0a000000, 0x01002006, 0x00080945});
  CHECK(answer(read_request(kLongBar + 0xffc, 2, {}, 1)) ==
        Tlp{0x0a000000, 0x01008008, 0x0008017c});
  CHECK(answer({0x01000001, 0x0008020f, 0xf7000000}) == Tlp{0x0b000000, 0x01002004, 0x00080200});
  CHECK(answer({0x02000001, 0x00080302, 0x1004}) == Tlp{0x0a000000, 0x01002004, 0x00080300});
  CHECK(answer({0x42004001, 0x0008040f, 0x1004, 1}) == Tlp{0x0a000000, 0x01002004, 0x00080400});
  CHECK(answer({0x4c000001, 0x0008050f, 0xf7000028, 1}) == Tlp{0x0a000000, 0x01002004, 0x00080500});

  // Messages, completions, a prefix, a write to another BAR, a cut header, and a long packet.
  block.send({0x80000000, 0x00000001, 0x0008000f, 0xf7000000});
  block.send({0x34000000, 0x0008007f, 0, 0x28});
  block.send({0x74000001, 0x0008007f, 0, 0x28, 1});
  block.send({0x4a000001, 0x00080004, 0x01000028, 1});
  block.send({0x4b000001, 0x00080004, 0x01000028, 1});
  block.send(write_request(kShortBar + kRingLowRegister, std::array{1U}), HardBlock::kBar1);
  block.send({0x00000001, 0x0008000f});
  block.send(write_request(kShortBar, std::vector<Word>(1024, 1)));
  CHECK(answer(read_request(kShortBar + kRingLowRegister, 1, {}, 7)) ==
        Tlp{0x4a000001, 0x01000004, 0x00080728, 0});
}

TEST_CASE("A poisoned, corrupt or partial write changes nothing, and ends the stream", "[tlp]") {
  const int way = GENERATE(0, 1, 2, 3);
  RootComplex root(0, 1);
  const auto spoil = [&](int offset, Word word) {
    Tlp packet = write_request(kShortBar + offset, std::array{word, word},
                               way == 3 ? Enables{0xe, 0x7} : Enables{});
    packet[0] |= way == 0 ? 0x4000U : 0U;
    root.block.send(packet, HardBlock::kBar0 | (way == 1 ? HardBlock::kPoisoned : 0U) |
                                (way == 2 ? HardBlock::kBadCrc : 0U));
  };
  spoil(kRingLowRegister, 0x1234'0000);
  CHECK(root.read_pair(kRingLowRegister) == 0);
  start(root);
  root.block.send(write_request(kShortBar + kJobWindow, std::array{0U}, {0, 0}));
  identify(root, 0, 2);
  CHECK(root.read(kStatusRegister) == kRunFlag);
  spoil(kJobWindow + 8, wire::encode_request(IdentifyJob(), 2)[0]);
  identify(root, 2, 2);
  run(root);
  CHECK(root.read(kStatusRegister) == kRunFlag + kLostFlag);
  CHECK(root.read(kRepliedRegister) == 18);
  start(root);
  CHECK(root.read(kRepliedRegister) == 0);
}

TEST_CASE("A word out of turn or past the credit is lost, and reads still complete", "[tlp]") {
  RootComplex root(0, 1);
  start(root);
  identify(root, 1, 1);
  CHECK(root.read(kStatusRegister) == kRunFlag + kLostFlag);

  start(root);
  CHECK(root.read(kCreditRegister) == kBufferWords);
  root.block.core_clocks_a_tick = 0;
  int sent = 0;
  while (root.read(kCreditRegister) > 0) {
    root.write(kJobWindow + 4 * (sent++ % kBufferWords), 0);
  }
  CHECK(sent >= kBufferWords);
  CHECK(root.read(kStatusRegister) == kRunFlag);
  root.write(kJobWindow + 4 * (sent % kBufferWords), 0);
  CHECK(root.read(kStatusRegister) == kRunFlag + kLostFlag);
}

TEST_CASE("The ring is written only with mastering on, and only as far as there is room", "[tlp]") {
  RootComplex root(5, GENERATE(1, 2));
  const pcie::Ring ring = root.open_ring().value();
  root.block.bus_master = false;
  aim(root, ring.address, ring.bits);
  start(root, kRunFlag | kRingFlag);
  identify(root, 0, 100);
  root.write_pair(kRingLowRegister, 0);
  root.write(kRingBitsRegister, kMostRingBits);
  root.write(kControlRegister, kRunFlag);
  run(root, 100);
  CHECK(root.read(kStatusRegister) == kRunFlag + kRingFlag);
  CHECK(root.ring_words_written == 0);

  std::mt19937 random(1);
  std::vector<Word> stream;
  for (int round = 0; stream.size() < 900; ++round) {
    REQUIRE(round < 10'000);
    root.block.bus_master = round % 2 == 0;
    for (unsigned clocks = random() % 60; clocks > 0; --clocks) {
      root.block.tick();
    }
    if (round % 8 == 7) {
      root.relax();
      while (stream.size() < ring.words[32] % 0xdeadbeef) {
        stream.push_back(Word{ring.words[stream.size() % 32]});
      }
      root.write(kConsumedRegister, stream.size());
    }
  }
  for (int reply = 0; reply < 100; ++reply) {
    IdentifyJob job;
    CHECK(wire::ReplyHeader::unpack(stream[9 * reply]).tag == static_cast<Word>(reply));
    wire::decode_reply(std::span(stream).subspan(std::size_t{9} * reply, 9), job);
  }
  CHECK(root.times_full > 5);
}

TEST_CASE("A ring of a bad size or address stays off", "[tlp]") {
  RootComplex root(0, 1);
  root.block.bus_master = true;
  const auto [address, bits] = GENERATE(table<std::uint64_t, int>(
      {{0x10000, 4}, {0, 17}, {0, 32 + 8}, {0x10080, 5}, {0x10001, 5}, {0x40000, 16}}));
  aim(root, address, bits);
  start(root, kRunFlag | kRingFlag);
  identify(root, 0, 1);
  run(root);
  CHECK(root.read(kStatusRegister) == kRunFlag + kMasterFlag);
  CHECK(root.read(kRepliedRegister) == 9);
}

}  // namespace quadrille::testing
