#pragma once

#include <string>
#include <vector>

namespace quadrille::testing {

/// The cards that this build can open with no hardware. The RTL is last, if it is there.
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

}  // namespace quadrille::testing
