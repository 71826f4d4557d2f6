// For a system other than Linux.
#include "pcie/pcie.hpp"

#include "quadrille/error.hpp"

namespace quadrille::pcie {

std::vector<Device> list_devices() { return {}; }

std::unique_ptr<Card> open_card(const std::string& /*address*/, const Options& /*options*/) {
  throw CardError("a card on PCIe needs Linux");
}

}  // namespace quadrille::pcie
