// Plays a case on a core, and compares each reply with the emulator's or the clocked model's.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "regress/case.hpp"
#include "support/boards.hpp"

namespace quadrille::regress {

struct Difference {
  std::optional<std::size_t> transaction;  ///< empty for a reply that nothing asked for
  wire::Packet expected;
  wire::Packet actual;  ///< empty if none came
  std::string
      assertion{};  ///< the message of an RTL assertion that failed, in place of all the above
};

struct Outcome {
  std::optional<Difference> difference;  ///< the first
  std::map<Status, int> statuses;
  int move_lists = 0;  ///< whole ones that were compared
  std::uint64_t clocks = 0;
};

/// A core's two streams, as CoreTransport drives them.
struct Streams {
  std::function<void(wire::PacketView)> send;
  std::function<void(bool offer, bool take, std::vector<wire::Packet>& replies)> tick;
};

template <typename SomeTransport>
Streams streams_of(SomeTransport& core) {
  return {[&core](wire::PacketView request) { core.send(request); },
          [&core](bool offer, bool take, auto& replies) { core.tick(offer, take, replies); }};
}

/// The core has just been reset, and has the options of `board`.
Outcome play(const Case& played, const Streams& core,
             const BoardRevision& board = testing::reference_board());

}  // namespace quadrille::regress
