#pragma once

#include <deque>

#include "protocol/codec.hpp"

namespace quadrille::wire {

/// One word of a request or reply, as it crosses the core's ports.
struct Beat {
  Word word = 0;
  bool last = false;

  bool operator==(const Beat&) const = default;
};

inline void append_beats(std::deque<Beat>& beats, PacketView packet) {
  for (std::size_t index = 0; index < packet.size(); ++index) {
    beats.push_back({packet[index], index + 1 == packet.size()});
  }
}

}  // namespace quadrille::wire
