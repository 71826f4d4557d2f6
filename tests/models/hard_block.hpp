// The Verilated PCIe card, under a model of the hard block's AXI-Stream interface.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <random>
#include <vector>

#include "quadrille/timing.hpp"
#include "support/violation.hpp"

class Vpcie;

namespace quadrille {
template <typename Model>
class Simulated;
}

namespace quadrille::testing {

/// Words in the specification's order, with a payload's lowest byte at the top of its word.
using Tlp = std::vector<std::uint32_t>;

class HardBlock {
 public:
  /// What the block says of a packet beside its words.
  static constexpr unsigned kBadCrc = 1, kPoisoned = 2, kBar0 = 4, kBar1 = 8;

  /// The design starts with random contents.
  explicit HardBlock(int seed);
  ~HardBlock();

  void reset();
  void send(const Tlp& packet, unsigned marks = kBar0);
  /// One user clock. Throws Violation if the design breaks a rule of the stream.
  void tick();
  /// Runs until a packet has come, and takes it.
  Tlp receive();
  [[nodiscard]] bool has_sent_all() const { return beats_.empty(); }
  [[nodiscard]] Seconds now() const { return Seconds(static_cast<double>(clocks_) / 62.5e6); }

  std::deque<Tlp> received;
  std::uint16_t id = 0x0100;
  bool bus_master = false;
  double core_clocks_a_tick = 1.137;
  unsigned stall_percent = 25;  ///< of clocks, each way

 private:
  struct Beat {
    std::uint64_t data;
    std::uint8_t keep;
    bool last;
    unsigned marks = 0;

    bool operator==(const Beat&) const = default;
  };

  bool stalls() { return random_() % 100 < stall_percent; }
  void offer_beat();
  void take_beat();
  void clock();

  std::unique_ptr<Simulated<Vpcie>> card_;
  std::minstd_rand random_;
  std::deque<Beat> beats_;
  bool offering_ = false;
  std::optional<Beat> refused_;
  Tlp arriving_;
  int clocks_without_mastering_ = 0;
  std::uint64_t clocks_ = 0;
  double core_phase_ = 0;
};

}  // namespace quadrille::testing
