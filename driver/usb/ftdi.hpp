// How the driver runs an FTDI chip. The model of a board's link reads the same figures.
#pragma once

#include "quadrille/timing.hpp"

namespace quadrille::ftdi {

inline constexpr int kStatusBytes = 2;  ///< at the start of every packet to the host
inline constexpr int kLatencyMilliseconds = 1;
/// A read ends when it is full or at a short packet, and a steady stream of replies has no short
/// packets. A longer read would hold the first reply back until the last had come.
inline constexpr int kPacketsPerRead = 2;

constexpr LinkPace pace_at(int baud) {
  constexpr double kBitsPerByte = 10;
  return {Seconds(2e-3), baud / kBitsPerByte};
}

}  // namespace quadrille::ftdi
