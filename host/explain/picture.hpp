#pragma once

#include <string>

#include "chess/uci_move.hpp"
#include "protocol/array_view.hpp"

namespace quadrille::explain {

/// An SVG document: three boards, and the moves in order. It holds no text of the user's.
std::string draw(const Position& position, const ArrayView& view, CastlingStyle style);

}  // namespace quadrille::explain
