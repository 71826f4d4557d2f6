// Verilated cards, seen as two queues of bytes.
#pragma once

#include <deque>
#include <memory>

#include "link/byte_stream.hpp"
#include "rtl/simulation.hpp"

namespace quadrille::testing {

class SerialDevice {
 public:
  explicit SerialDevice(double clock_hz) : clock_hz_(clock_hz) {}
  virtual ~SerialDevice() = default;

  /// Sends from `to_card` and receives into `from_card`, as far as the time allows.
  void run(int clocks) {
    for (int clock = 0; clock < clocks; ++clock, ++clocks_) {
      step();
    }
  }
  virtual void reset() = 0;
  [[nodiscard]] Seconds now() const { return Seconds(static_cast<double>(clocks_) / clock_hz_); }

  std::deque<std::uint8_t> to_card;
  Bytes from_card;
  double baud = 0;  ///< of the host's UART, if there is one

 protected:
  [[nodiscard]] double clock_hz() const { return clock_hz_; }

 private:
  virtual void step() = 0;

  double clock_hz_;
  std::uint64_t clocks_ = 0;
};

/// qd_serial_core, with a byte each way in most clocks. A clock stands for a byte at 3 Mbaud.
template <typename Core>
class ByteLevel final : public SerialDevice {
 public:
  explicit ByteLevel(int seed) : SerialDevice(300e3), core_(seed) { reset(); }

  void reset() override {
    core_.rst_ni = 0;
    core_.rx_valid_i = 0;
    core_.clock();
    core_.clock();
    core_.rst_ni = 1;
  }

 private:
  void step() override {
    ++phase_;
    core_.rx_valid_i = !to_card.empty() && phase_ % 13 != 0;
    core_.tx_ready_i = phase_ % 7 != 0;
    if (core_.rx_valid_i != 0) {
      core_.rx_byte_i = to_card.front();
      to_card.pop_front();
    }
    if (core_.tx_valid_o != 0 && core_.tx_ready_i != 0) {
      from_card.push_back(core_.tx_byte_o);
    }
    core_.clock();
  }

  Simulated<Core> core_;
  unsigned phase_ = 0;
};

/// An 8N1 UART on a board's pins.
template <typename Board>
class Pins final : public SerialDevice {
 public:
  Pins(double clock_hz, int seed) : SerialDevice(clock_hz), board_(seed) { reset(); }

  void reset() override {
    board_.rx_i = 1;
    for (int clock = 0; clock < 40; ++clock) {
      if constexpr (requires { board_.run_i; }) {
        board_.run_i = clock >= 10;
      } else if constexpr (requires { board_.button_ni; }) {
        board_.button_ni = 1;
      }
      board_.clock();
    }
  }

  [[nodiscard]] const Board& board() const { return board_; }

 private:
  static constexpr int kFrameBits = 10;

  void step() override {
    const double bits_a_clock = baud / clock_hz();
    send(bits_a_clock);
    board_.clock();
    receive(bits_a_clock);
  }

  void send(double bits_a_clock) {
    if (sent_bits_ >= kFrameBits && !to_card.empty()) {
      sent_bits_ -= kFrameBits;  // keeps the fraction, so that the rate is exact
      sending_ = 1U << 9U | unsigned{to_card.front()} << 1U;
      to_card.pop_front();
    }
    board_.rx_i =
        sent_bits_ >= kFrameBits || (sending_ >> static_cast<unsigned>(sent_bits_) & 1U) != 0;
    sent_bits_ += sent_bits_ < kFrameBits ? bits_a_clock : 0;
  }

  void receive(double bits_a_clock) {
    const bool line = board_.tx_o != 0;
    if (samples_ == kFrameBits && was_high_ && !line) {
      samples_ = 0;
      received_bits_ = 0;
      receiving_ = 0;
    }
    was_high_ = line;
    if (samples_ >= kFrameBits) {
      return;
    }
    received_bits_ += bits_a_clock;
    if (received_bits_ > samples_ + 0.5) {
      receiving_ |= (line ? 1U : 0U) << samples_;
      if (++samples_ == kFrameBits && line) {
        from_card.push_back(static_cast<std::uint8_t>(receiving_ >> 1U));
      }
    }
  }

  Simulated<Board> board_;
  unsigned sending_ = 0;
  double sent_bits_ = kFrameBits;
  unsigned receiving_ = 0;
  int samples_ = kFrameBits;
  double received_bits_ = 0;
  bool was_high_ = true;
};

}  // namespace quadrille::testing
