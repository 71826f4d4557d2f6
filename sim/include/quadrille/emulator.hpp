#pragma once

#include <memory>

#include "quadrille/card.hpp"

namespace quadrille {

/// A card in software, with the hardware's replies. Its jobs run on the thread that polls it.
std::unique_ptr<Card> open_emulator();

}  // namespace quadrille
