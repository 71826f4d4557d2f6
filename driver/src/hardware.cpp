#include "quadrille/hardware.hpp"

#include "quadrille/pcie.hpp"
#include "quadrille/usb.hpp"

namespace quadrille {

std::unique_ptr<Card> open_usb(std::string_view selector) {
  return usb::open_card(usb::Selector::parse(selector), {});
}

std::unique_ptr<Card> open_pcie(std::string_view address) {
  return pcie::open_card(address.empty() ? "" : pcie::parse_address(address), {});
}

}  // namespace quadrille
