// A host's end of PCIe: accesses to BAR0 become packets, and the card's writes reach memory.
#pragma once

#include <array>
#include <functional>
#include <span>

#include "models/hard_block.hpp"
#include "pcie/transport.hpp"

namespace quadrille::testing {

/// The first and last words' enabled bytes; by default, all of them.
struct Enables {
  unsigned first = 0xf;
  unsigned last = 0xf;
};

Tlp read_request(std::uint64_t address, unsigned words, Enables enables = {}, unsigned tag = 0);
Tlp write_request(std::uint64_t address, std::span<const wire::Word> words, Enables enables = {});

class RootComplex : public pcie::Bar {
 public:
  /// With `ring_bits` 0, the card can reach no memory. The seed also picks the addresses' widths.
  RootComplex(int ring_bits, int seed);

  wire::Word read(int offset) final { return static_cast<wire::Word>(read_words(offset, 1)); }
  std::uint64_t read_pair(int offset) final { return read_words(offset, 2); }
  void write(int offset, wire::Word word) final { write_words(offset, std::array{word}); }
  void write_pair(int offset, std::uint64_t words) final;
  std::optional<pcie::Ring> open_ring() final;
  void relax() final;
  [[nodiscard]] Seconds now() const final { return block.now(); }

  HardBlock block;
  bool gone = false;            ///< then reads give all ones
  bool refuses_writes = false;  ///< of the card's, as an IOMMU does after a fault
  /// Says which marks each write gets, or with 0, that it never arrives.
  std::function<unsigned()> fate_of_write = [] { return HardBlock::kBar0; };
  int writes = 0;
  std::uint64_t ring_words_written = 0;
  int times_full = 0;  ///< that the card has filled the ring

 protected:
  /// By default, throws Violation for a word that is not the card's to write.
  virtual void store(std::uint64_t address, wire::Word word);

 private:
  std::uint64_t read_words(int offset, unsigned words);
  void write_words(int offset, std::span<const wire::Word> words);
  /// False if the packet is no write.
  bool take_write(const Tlp& packet);

  std::uint64_t bar_address_;
  std::uint64_t ring_address_;
  int ring_bits_;
  std::vector<wire::Word> memory_;
  wire::Word consumed_ = 0;
  unsigned tag_ = 0;
};

}  // namespace quadrille::testing
