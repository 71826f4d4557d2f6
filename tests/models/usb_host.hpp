// A high-speed host controller with one device, and the part of an operating system that starts it.
#pragma once

#include <string>

#include "models/ulpi_phy.hpp"

namespace quadrille::testing {

class UsbHost {
 public:
  struct Description {
    Bytes descriptors;  ///< the device's, then its configuration's
    std::string product;
    std::string serial;
  };

  struct Transfer {
    Bytes bytes;  ///< to send, or room to receive
    std::size_t moved = 0;
    bool done = false;
  };

  /// How many of the next of each kind are lost or corrupt on the cable.
  struct Faults {
    int card_handshakes = 0;
    int host_handshakes = 0;
    int packets_to_card = 0;
  };

  struct Counts {
    int read_naks = 0;
    int write_naks = 0;
    int pings = 0;
    int repeats_to_card = 0;
    int repeats_to_host = 0;
    int empty_packets = 0;  ///< to the host
  };

  static constexpr int kMicroframeClocks = 7500;

  explicit UsbHost(int seed = 1) : phy(seed) {}

  /// Resets the bus, negotiates high speed, and enumerates as Linux does.
  Description start();
  /// A request with no data, or with `length` bytes to the host. Empty if the device stalls it.
  std::optional<Bytes> control(unsigned type, unsigned request, unsigned value, unsigned index = 0,
                               unsigned length = 0);
  void configure();
  void clear_halt(int endpoint);

  /// Each makes one transaction on the bulk endpoint. A write of no bytes is one empty packet.
  void write(Transfer& transfer);
  void read(Transfer& transfer);
  void idle();

  [[nodiscard]] Seconds now() const {
    return Seconds(static_cast<double>(phy.clocks()) / UlpiPhy::kClockHz);
  }

  UlpiPhy phy;
  Faults faults;
  Counts counts;

 private:
  enum class Pid : std::uint8_t;

  void reset();
  Bytes descriptor(unsigned kind, unsigned index, unsigned length);
  std::string text(unsigned index);
  /// Waits for a microframe with room for this much, and starts each that is due.
  void make_room(std::size_t payload_bytes);
  void send(Pid pid, Bytes rest = {});
  void token(Pid pid, unsigned field);
  std::optional<Pid> handshake();
  std::optional<Pid> put(Pid kind, int endpoint, bool toggle, std::span<const std::uint8_t> bytes);
  /// The answer's PID, with its payload if it is data. It is not yet acknowledged.
  std::pair<Pid, Bytes> get(int endpoint);

  unsigned address_ = 0;
  std::uint64_t next_microframe_ = 0;
  unsigned microframes_ = 0;
  bool write_toggle_ = false;
  bool read_toggle_ = false;
  bool must_ping_ = false;
};

}  // namespace quadrille::testing
