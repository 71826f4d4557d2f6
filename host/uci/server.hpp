#pragma once

#include <iosfwd>

#include "uci/player.hpp"

namespace quadrille::uci {

using MakePlayer = std::function<std::unique_ptr<Player>(Player::Say)>;

/// Speaks UCI until `quit` or the end of `input`.
void serve(std::istream& input, std::ostream& output, const MakePlayer& make_player);

}  // namespace quadrille::uci
