// An FTDI chip's UART channel, as its host sees it over USB.
#pragma once

#include <deque>
#include <optional>

#include "link/byte_stream.hpp"

namespace quadrille::testing {

class FtdiChip {
 public:
  struct Model {
    bool high_speed;
    std::size_t buffer_bytes;  ///< each way
  };

  /// It starts as a loader might leave it: in bit-bang mode, with the 16 ms latency timer.
  explicit FtdiChip(Model model) : model_(model) {}

  [[nodiscard]] std::size_t packet_bytes() const { return model_.high_speed ? 512 : 64; }

  /// A vendor request with no data. False if the chip would stall it.
  bool control(unsigned request, unsigned value, unsigned index);
  /// Takes as many of the host's bytes as fit, and returns how many.
  std::size_t accept(std::span<const std::uint8_t> bytes);
  /// An IN packet, if one is full or the latency timer has run out. It starts with the status
  /// bytes.
  std::optional<Bytes> next_packet(Seconds now);

  /// Zero unless the chip is set up as an 8N1 UART with no flow control.
  [[nodiscard]] double baud() const { return uart_ && format_8n1_ && !flow_control_ ? baud_ : 0; }
  std::optional<std::uint8_t> byte_for_wire();
  void byte_from_wire(std::uint8_t byte);

  [[nodiscard]] unsigned latency_ms() const { return latency_ms_; }
  [[nodiscard]] int overruns() const { return overruns_; }

 private:
  void set_divisor(unsigned value, unsigned index);

  Model model_;
  bool uart_ = false;
  bool format_8n1_ = false;
  bool flow_control_ = true;
  double baud_ = 9600;
  unsigned latency_ms_ = 16;
  Seconds last_packet_{};
  std::deque<std::uint8_t> to_wire_;
  std::deque<std::uint8_t> to_host_;
  bool overrun_ = false;
  int overruns_ = 0;
};

}  // namespace quadrille::testing
