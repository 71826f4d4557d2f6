// The links that the platform models. docs/timing.md gives the source of each figure.
#pragma once

#include <array>
#include <string_view>

#include "quadrille/seconds.hpp"

namespace quadrille::timed {

struct Link {
  std::string_view name;
  int baud = 0;           ///< of the UART behind an FTDI chip; 0 if the card is on the bus itself
  int packet_bytes = 0;   ///< the most that the bus carries at once
  double bus_rate = 0;    ///< bytes of payload a second, each way
  Seconds bus_frame{};    ///< a write waits for one to start, and a read for one to end
  Seconds bus_latency{};  ///< each way
  Seconds host_call{};    ///< what it costs the host to write, or to look for replies
  Seconds host_byte{};    ///< and to frame, copy or check a byte
};

inline constexpr std::array kLinks = {
    Link{"uart-3m", 3'000'000, 64, 1.0e6, Seconds(1e-3), {}, Seconds(5e-6), Seconds(5e-9)},
    Link{"uart-12m", 12'000'000, 512, 20e6, Seconds(125e-6), {}, Seconds(5e-6), Seconds(5e-9)},
    Link{"usb-hs", 0, 512, 20e6, Seconds(125e-6), {}, Seconds(5e-6), Seconds(1e-9)},
    Link{"pcie", 0, 8, 60e6, {}, Seconds(1.5e-6), Seconds(0.1e-6), Seconds(5e-9)},
};

}  // namespace quadrille::timed
