// The card's end of the wire, written from docs/protocol.md on top of the emulator.
#pragma once

#include <optional>

#include "quadrille/codec.hpp"

namespace quadrille::testing {

/// The reply that any words must get. Empty for an abort; only the header for identify.
std::optional<wire::Packet> reference_reply(wire::PacketView request);

}  // namespace quadrille::testing
