#pragma once

#include <iosfwd>

#include "uci/player.hpp"

namespace quadrille::uci {

/// Speaks UCI until `quit` or the end of `input`.
void serve(std::istream& input, std::ostream& output, const Defaults& defaults);

}  // namespace quadrille::uci
