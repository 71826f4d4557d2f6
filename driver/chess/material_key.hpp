#pragma once

#include "quadrille/position.hpp"

namespace quadrille {

/// The same for positions with the same men, wherever they stand.
std::uint64_t material_key(const Position& position);

}  // namespace quadrille
