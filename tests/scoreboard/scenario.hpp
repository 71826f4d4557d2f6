// What a host does to the card in one run. It depends on the seed alone, and any of its events may
// be left out.
#pragma once

#include <vector>

#include "clocked/ports.hpp"
#include "protocol/codec.hpp"

namespace quadrille::scoreboard {

using clocked::Clock;

struct Event {
  Clock clock = 0;
  std::vector<wire::Packet> requests;  ///< none for a reset
};

/// In order of their clocks.
std::vector<Event> scenario(int seed, Clock clocks);
/// The same for every seed: cases that a million random nodes seldom meet.
std::vector<Event> directed_scenario();

}  // namespace quadrille::scoreboard
