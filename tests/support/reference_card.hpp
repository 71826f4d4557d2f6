// The emulator behind the card's end of the wire.
#pragma once

#include <optional>

#include "emulator/emulator_card.hpp"
#include "quadrille/codec.hpp"

namespace quadrille::testing {

/// Answers requests in the order that they were sent, since weights apply to the jobs after them.
class ReferenceCard {
 public:
  explicit ReferenceCard(bool searches = true) : searches_(searches) {}

  /// The reply that any words must get. Empty for an abort; only the header for identify.
  std::optional<wire::Packet> reply(wire::PacketView request);

 private:
  EmulatorCard card_;
  bool searches_;
};

/// From a card that has just been reset.
inline std::optional<wire::Packet> reference_reply(wire::PacketView request) {
  return ReferenceCard().reply(request);
}

}  // namespace quadrille::testing
