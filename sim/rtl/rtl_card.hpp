#pragma once

#include <memory>

#include "quadrille/card.hpp"
#include "quadrille/error.hpp"

namespace quadrille {

/// The Verilated RTL behind the wire protocol. Throws CardError if the build has no Verilator.
std::unique_ptr<Card> open_rtl_card();

inline CardError no_rtl_simulation() {
  return CardError{"this build has no RTL simulation: install Verilator 5 and build again"};
}

}  // namespace quadrille
