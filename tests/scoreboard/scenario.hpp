// What a host does to the card in one run. It depends on the seed alone, and any of its events may
// be left out.
#pragma once

#include <string_view>
#include <vector>

#include "clocked/ports.hpp"
#include "protocol/codec.hpp"

namespace quadrille::scoreboard {

using clocked::Clock;

inline constexpr std::string_view kMiddlegame =
    "r1bq1rk1/pp2bppp/2n1pn2/2pp4/3P1B2/2PBPN2/PP1N1PPP/R2QK2R w KQ - 0 8";
inline constexpr std::string_view kPromotion = "8/P1k5/K7/8/8/8/5p2/1N6 w - - 0 1";

struct Event {
  Clock clock = 0;
  std::vector<wire::Packet> requests;  ///< none for a reset
  /// To the count of the next context that searches. A multiple of 1,024, since the search reads
  /// the bits below that.
  std::uint32_t added_nodes = 0;
};

/// In order of their clocks.
std::vector<Event> scenario(int seed, Clock clocks);
/// The same for every seed: cases that a million random nodes seldom meet.
std::vector<Event> directed_scenario();

}  // namespace quadrille::scoreboard
