// For a build without libusb and libftdi.
#include "usb/usb.hpp"

namespace quadrille::usb {
namespace {

[[noreturn]] void refuse() {
  throw CardError("this build has no USB driver: name the board's port, as in --card serial:COM3");
}

}  // namespace

std::vector<Device> list_devices() { refuse(); }

Link claim(const Selector& /*selector*/,
           LinkOptions /*options*/) {  // NOLINT(performance-unnecessary-value-param)
  refuse();
}

}  // namespace quadrille::usb
