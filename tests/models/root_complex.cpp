#include "models/root_complex.hpp"

namespace quadrille::testing {
namespace {

using wire::Word;

constexpr Word kHasData = 0x4000'0000;
constexpr Word kLongAddress = 0x2000'0000;
constexpr Word kCompletion = 0x0a00'0000;
constexpr Word kRequester = 0x0008;

}  // namespace

Tlp read_request(std::uint64_t address, unsigned words, Enables enables, unsigned tag) {
  const bool is_long = address >> 32U != 0;
  Tlp packet = {
      (is_long ? kLongAddress : 0) | words % 1024,
      kRequester << 16U | tag << 8U | (words == 1 ? 0 : enables.last << 4U) | enables.first};
  if (is_long) {
    packet.push_back(address >> 32U);
  }
  packet.push_back(static_cast<Word>(address));
  return packet;
}

Tlp write_request(std::uint64_t address, std::span<const Word> words, Enables enables) {
  Tlp packet = read_request(address, words.size(), enables);
  packet[0] |= kHasData;
  for (const Word word : words) {
    packet.push_back(__builtin_bswap32(word));
  }
  return packet;
}

RootComplex::RootComplex(int ring_bits, int seed)
    : block(seed),
      bar_address_(seed % 2 == 0 ? 0xf700'4000 : 0x60'0000'c000),
      ring_address_(seed / 2 % 2 == 0 ? 0xfff8'0000 : 0x12'0008'0000),
      ring_bits_(ring_bits),
      memory_((1U << ring_bits) + 1, 0xdeadbeef) {}

std::optional<pcie::Ring> RootComplex::open_ring() {
  block.bus_master = ring_bits_ != 0;
  return block.bus_master ? std::optional(pcie::Ring{memory_.data(), ring_address_, ring_bits_})
                          : std::nullopt;
}

void RootComplex::write_pair(int offset, std::uint64_t words) {
  write_words(offset, std::array{static_cast<Word>(words), static_cast<Word>(words >> 32U)});
}

void RootComplex::write_words(int offset, std::span<const Word> words) {
  ++writes;
  if (offset == wire::pcie::kConsumedRegister) {
    consumed_ = words[0];
  } else if (offset == wire::pcie::kRingBitsRegister) {
    consumed_ = ring_words_written = 0;
  }
  if (const unsigned marks = fate_of_write(); marks != 0 && !gone) {
    block.send(write_request(bar_address_ + offset, words), marks);
  }
}

std::uint64_t RootComplex::read_words(int offset, unsigned words) {
  if (gone) {
    block.tick();
    return ~std::uint64_t{0};
  }
  tag_ = (tag_ + 1) % 256;
  block.send(read_request(bar_address_ + offset, words, {}, tag_));
  Tlp packet = block.receive();
  while (take_write(packet)) {
    packet = block.receive();
  }
  require(packet.size() == 3 + words && packet[0] == (kHasData | kCompletion | words) &&
              packet[1] == (Word{block.id} << 16U | 4 * words) &&
              packet[2] == (kRequester << 16U | tag_ << 8U | offset % 128),
          "a completion does not fit its read");
  return __builtin_bswap32(packet[3]) |
         (words == 2 ? std::uint64_t{__builtin_bswap32(packet[4])} << 32U : 0);
}

void RootComplex::relax() {
  for (int clocks = 0; clocks < 32; ++clocks) {
    block.tick();
  }
  while (!block.received.empty()) {
    require(take_write(block.receive()), "a completion came for no read");
  }
}

bool RootComplex::take_write(const Tlp& packet) {
  const Word words = packet[0] % 1024;
  if ((packet[0] & ~kLongAddress) != (kHasData | words)) {
    return false;
  }
  const bool is_long = (packet[0] & kLongAddress) != 0;
  const std::size_t header = is_long ? 4 : 3;
  require(packet.size() == header + words &&
              packet[1] == (Word{block.id} << 16U | (words == 1 ? 0x0fU : 0xffU)),
          "a write is malformed");
  require(!is_long || packet[2] != 0, "a short address has the long form");
  const std::uint64_t address = is_long ? std::uint64_t{packet[2]} << 32U | packet[3] : packet[2];
  require(address % 4 == 0 && address % 128 / 4 + words <= 32, "a write crosses 128 bytes");
  for (std::size_t index = 0; index < words && !gone && !refuses_writes; ++index) {
    store(address + 4 * index, __builtin_bswap32(packet[header + index]));
  }
  return true;
}

void RootComplex::store(std::uint64_t address, Word word) {
  const std::uint64_t index = (address - ring_address_) / 4;
  const std::size_t size = memory_.size() - 1;
  require(ring_bits_ != 0 && index <= size, "a write fell outside the ring");
  const auto unread = [&] {
    return (ring_words_written - consumed_) % (1U << wire::pcie::kCountBits);
  };
  if (index < size) {
    require(index == ring_words_written++ % size, "a word of the ring came out of turn");
    require(unread() <= size, "a word of the ring was overwritten unread");
    times_full += unread() == size ? 1 : 0;
  }
  memory_[index] = word;
}

}  // namespace quadrille::testing
