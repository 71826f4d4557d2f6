#pragma once

#include <optional>

#include "protocol/codec.hpp"

namespace quadrille::testing {

/// The reply that any words must get from a card that has just been reset. Empty for an abort; only
/// the header for identify.
std::optional<wire::Packet> reference_reply(wire::PacketView request);

}  // namespace quadrille::testing
