// A 16-bit SDRAM of 4 banks, 8,192 rows and 512 columns, which throws if its rules are broken.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <unordered_map>

namespace quadrille {

class SdramChip {
 public:
  struct Pins {
    unsigned command = 0;  ///< RAS#, CAS# and WE#, from the highest bit
    unsigned bank = 0;
    unsigned address = 0;
    std::optional<std::uint16_t> data;  ///< if the controller drives it
  };

  /// Words that have not been written are noise from `seed`, or with none, zeros.
  explicit SdramChip(std::optional<std::uint32_t> seed = {}) : seed_(seed) {}

  /// One clock of 65 MHz, in which the pins are these. Gives what the chip drives in it.
  std::optional<std::uint16_t> clock(const Pins& pins);
  /// The controller starts afresh, and the chip keeps its words.
  void restart();

 private:
  using Clock = std::int64_t;

  struct Bank {
    std::optional<unsigned> row{};
    Clock opened = 0;
    Clock free = 0;  ///< for the next activation
  };
  struct Transfer {
    Clock clock;
    std::uint32_t word;
    bool writes;
  };

  void obey(const Pins& pins);
  void begin_burst(const Pins& pins, bool writes);
  void require_idle() const;

  std::optional<std::uint32_t> seed_;
  std::unordered_map<std::uint32_t, std::uint16_t> words_;
  std::array<Bank, 4> banks_{};
  std::deque<Transfer> transfers_;
  Clock now_ = 0;
  Clock next_command_ = 0;
  int refreshes_ = 0;
  bool precharged_ = false;
  std::optional<Clock> set_up_;
};

}  // namespace quadrille
