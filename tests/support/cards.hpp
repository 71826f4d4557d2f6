#pragma once

#include <string>
#include <vector>

namespace quadrille::testing {

/// The cards that this build can open with no hardware.
inline std::vector<std::string> card_names() {
#ifdef QUADRILLE_HAS_RTL
  return {"emulator", "rtl"};
#else
  return {"emulator"};
#endif
}

}  // namespace quadrille::testing
