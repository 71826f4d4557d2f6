#pragma once

#include <cstdlib>
#include <string>
#include <vector>

#include "cards/open_card.hpp"
#ifdef QUADRILLE_HAS_RTL
#include "models/root_complex.hpp"
#include "protocol/wire_card.hpp"
#endif

namespace quadrille::testing {

/// The searching cards that this build can open with no hardware. The RTL is last, if it is there.
inline std::vector<std::string> card_names() {
  return {
      "emulator",
#ifdef QUADRILLE_HAS_SYSTEMC
      "timed:ulx3s-85f",
#endif
#ifdef QUADRILLE_HAS_RTL
      "rtl",
#endif
  };
}

/// Those, and the driver's PCIe code on the Verilated endpoint, in both of its modes.
inline std::vector<std::string> conforming_cards() {
  std::vector<std::string> names = card_names();
#ifdef QUADRILLE_HAS_RTL
  names.insert(names.end(), {"pcie by ring", "pcie by mmio"});
#endif
  return names;
}

/// Those, and one with no search. Or else the card that QUADRILLE_CARD names, such as a real board.
inline std::vector<std::string> generating_cards() {
  if (const char* const named = std::getenv("QUADRILLE_CARD")) {
    return {named};
  }
  std::vector<std::string> names = conforming_cards();
#ifdef QUADRILLE_HAS_SYSTEMC
  names.emplace_back("timed:ulx3s-45f");
#endif
  return names;
}

inline std::unique_ptr<Card> open_conforming(const std::string& name) {
#ifdef QUADRILLE_HAS_RTL
  if (name.starts_with("pcie by")) {
    // The ring is smaller than the longest reply, so it wraps and fills.
    const auto root = std::make_shared<RootComplex>(name.ends_with("ring") ? 6 : 0, 3);
    root->block.core_clocks_a_tick = 0.437;
    return std::make_unique<WireCard>(std::make_unique<pcie::BarTransport>(root));
  }
#endif
  // A simulated board is far slower than a real one.
  return open_card(name, {.timeout_scale = 100});
}

}  // namespace quadrille::testing
