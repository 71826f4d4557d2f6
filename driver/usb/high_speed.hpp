// How the driver runs a card that is its own USB device. The models of that link read the same
// figures.
#pragma once

#include "quadrille/timing.hpp"
#include "quadrille/wire_format.hpp"

namespace quadrille::high_speed {

inline constexpr int kToHost = 0x80 | wire::usb::kEndpoint;
inline constexpr int kToCard = wire::usb::kEndpoint;
inline constexpr int kQueuedReads = 16;
/// Twice the card's window, so that a read is ended by the card and not by its size.
inline constexpr int kReadBytes = 2 * wire::kWindowWords * sizeof(wire::Word);

inline constexpr Seconds kMicroframe{125e-6};
// A test holds these two within 10% of the simulation of the ULPI pins.
inline constexpr double kBytesASecond = 40e6;  ///< rounded down, since replies share the bus
inline constexpr Seconds kLatency{1.5e-6};     ///< of a short frame, each way
inline constexpr LinkPace kPace = {2 * kMicroframe, kBytesASecond};

}  // namespace quadrille::high_speed
