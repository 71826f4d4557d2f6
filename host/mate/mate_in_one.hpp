#pragma once

#include <cstdint>

#include "quadrille/position.hpp"

namespace quadrille::mate {

/// Whether the mover can mate at once, by the host's own rules. Most of a proof's nodes are here,
/// so it lists and sorts nothing. It adds the moves that it makes to `nodes`.
bool has_mate_in_one(const Position& position, std::uint64_t& nodes);

}  // namespace quadrille::mate
