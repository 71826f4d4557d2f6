// The boards' designs below their PLLs. The build defines each one's clock and rates from the
// table.
#pragma once

#include <memory>
#include <string_view>

#include "Vecpix5.h"
#include "Vulx3s.h"
#include "link/serial_device.hpp"

namespace quadrille::testing {

struct BoardModel {
  std::unique_ptr<SerialDevice> pins;
  int fast_baud;
  int slow_baud;
};

inline BoardModel board_model(std::string_view top, int seed = 1) {
  if (top == "ulx3s") {
    return {std::make_unique<Pins<Vulx3s>>(ULX3S_CLOCK_KHZ * 1e3, seed), ULX3S_FAST_BAUD,
            ULX3S_SLOW_BAUD};
  }
  return {std::make_unique<Pins<Vecpix5>>(ECPIX5_CLOCK_KHZ * 1e3, seed), ECPIX5_FAST_BAUD,
          ECPIX5_SLOW_BAUD};
}

}  // namespace quadrille::testing
