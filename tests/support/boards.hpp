#pragma once

#include <algorithm>

#include "boards/boards.hpp"

namespace quadrille::testing {

inline const BoardRevision& board_named(std::string_view name) {
  return *std::ranges::find(board_revisions(), name, &BoardRevision::board);
}

/// Its core has qd_core's default parameters.
inline const BoardRevision& reference_board() { return board_named("ecpix5-85f"); }

}  // namespace quadrille::testing
