#pragma once

#include <memory>

#include "quadrille/card.hpp"

namespace quadrille {

/// The Verilated RTL behind the wire protocol. Throws CardError if the build has no Verilator.
std::unique_ptr<Card> open_rtl_card();

}  // namespace quadrille
