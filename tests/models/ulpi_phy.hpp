// A ULPI PHY on the pins of the Verilated high-speed design, as the cable sees it.
#pragma once

#include <memory>
#include <optional>
#include <random>

#include "link/byte_stream.hpp"
#include "support/violation.hpp"

class Vhigh_speed;  // NOLINT(*-identifier-naming)

namespace quadrille {
template <typename Model>
class Simulated;
}

namespace quadrille::testing {

class UlpiPhy {
 public:
  enum class Line : std::uint8_t { Se0, J, K };
  static constexpr double kClockHz = 60e6;

  /// The design starts with random contents, and is reset as at power-on.
  explicit UlpiPhy(int seed);
  ~UlpiPhy();

  void idle(int clocks);
  void show(Line line);
  /// A packet to the design, from its PID to its CRC. It takes as long as on a high-speed cable.
  void send(std::span<const std::uint8_t> packet);
  /// The design's answer, unless it stays silent for as long as a host waits.
  std::optional<Bytes> receive();

  [[nodiscard]] bool pulls_up() const;
  [[nodiscard]] bool chirps() const;
  [[nodiscard]] bool at_high_speed() const;
  [[nodiscard]] std::uint64_t clocks() const { return clocks_; }

  /// The card's own clock, which is unrelated to the PHY's. It may be changed, or stopped with 0.
  double card_hz;
  bool interrupts_commands = false;
  int commands_interrupted = 0;

 private:
  enum class State { Idle, Command, RegisterValue, RegisterStop, Transmit };

  struct Outputs {
    std::uint8_t data;
    bool stop;
  };

  Outputs tick(bool direction, bool next, std::uint8_t data);
  /// One clock in which the design has the bus.
  void listen();
  void take_bus(bool next);
  void report(bool receiving, Line line);
  /// Counts a byte's stuffed bits, and says whether they have come to a byte of their own.
  bool stuffs(std::uint8_t byte);

  std::unique_ptr<Simulated<Vhigh_speed>> design_;
  std::mt19937 random_;
  std::uint64_t clocks_ = 0;
  double card_phase_ = 0;

  Line line_ = Line::J;
  State state_ = State::Idle;
  std::uint8_t command_ = 0;
  std::uint8_t value_ = 0;
  std::uint8_t function_control_;
  int pause_ = 0;
  int ones_ = 0;
  int stuffed_ = 0;
  bool answer_due_ = false;
  Bytes packet_;
};

}  // namespace quadrille::testing
