#pragma once

#include <array>
#include <map>
#include <random>
#include <stdexcept>

#include "link/serial_device.hpp"

namespace quadrille::testing {

enum class Fault { Drop, Flip, Repeat, Insert, Stall, Reset, Unplug, Silence };
inline constexpr int kFaultKinds = 8;

/// Not a CardError, so that no driver code can swallow it.
struct Hang : std::logic_error {
  Hang() : std::logic_error("the link hung") {}
};

/// A ByteStream to a simulated card, in its time. With no fault planned, it is a perfect cable.
class FaultyCable final : public ByteStream {
 public:
  enum Direction { ToCard, ToHost };

  /// A stall lasts up to `longest_stall`.
  explicit FaultyCable(SerialDevice& device, Seconds longest_stall = {}, std::uint64_t seed = 1)
      : device_(device), longest_stall_(longest_stall), random_(seed) {}

  /// The fault strikes after `bytes` more bytes have gone that way.
  void plan(Fault fault, Direction direction, int bytes) {
    lines_[direction].planned.emplace(lines_[direction].passed + bytes, fault);
  }
  /// `read` throws Hang after this much more time.
  void allow(Seconds time) { deadline_ = now() + time; }
  /// Forgets faults that have not struck, and mends the cable.
  void mend();

  [[nodiscard]] bool broken() const { return unplugged_ || silent_; }
  [[nodiscard]] const std::map<Fault, int>& struck() const { return struck_; }

  void write(std::span<const std::uint8_t> bytes) override;
  void read(Bytes& bytes) override;
  [[nodiscard]] Seconds now() const override { return device_.now() + time_unpowered_; }

 private:
  struct Line {
    std::multimap<std::uint64_t, Fault> planned;
    std::uint64_t passed = 0;
    int dropping = 0;
    Bytes recent;
    Bytes held;
    Seconds held_until{};
  };

  void carry(Line& line, std::span<const std::uint8_t> bytes);
  void strike(Fault fault, Line& line, std::uint8_t& byte);
  Bytes release(Line& line) const;
  /// Mostly 1, and sometimes up to `most`.
  int burst(int most) { return random_() % 2 == 0 ? 1 : 1 + static_cast<int>(random_() % most); }

  SerialDevice& device_;
  Seconds longest_stall_;
  std::mt19937_64 random_;
  std::array<Line, 2> lines_;
  std::map<Fault, int> struck_;
  Seconds deadline_ = Seconds::max();
  Seconds time_unpowered_{};
  bool unplugged_ = false;
  bool silent_ = false;
};

}  // namespace quadrille::testing
