#include <fmt/format.h>

#include "cli/commands.hpp"
#include "quadrille/error.hpp"
#include "quadrille/pcie.hpp"
#include "quadrille/usb.hpp"

namespace quadrille::cli {
namespace {

/// A machine with a card on PCIe may have no USB at all.
std::vector<usb::Device> usb_devices() {
  try {
    return usb::list_devices();
  } catch (const CardError& error) {
    warn(error.what());
    return {};
  }
}

ExitStatus run_devices(const Globals& globals) {
  globals.refuse_fen("devices");
  Json list = Json::array();
  std::string text;
  for (const usb::Device& device : usb_devices()) {
    text += device.describe() + '\n';
    list.push_back({{"card", "usb:" + device.location()},
                    {"port", device.port},
                    {"vendor_id", device.vendor_id},
                    {"product_id", device.product_id},
                    {"product", device.product},
                    {"serial", device.serial},
                    {"high_speed", device.high_speed()},
                    {"recognised", device.recognised()},
                    {"accessible", device.accessible}});
  }
  for (const pcie::Device& device : pcie::list_devices()) {
    text += device.describe() + '\n';
    list.push_back({{"card", "pcie:" + device.address},
                    {"driver", device.driver},
                    {"iommu_group", device.iommu_group}});
  }
  if (globals.json) {
    print_json({{"devices", list}});
  } else {
    print_output("{}", text.empty() ? "no device that may be a board is plugged in\n" : text);
  }
  return Success;
}

}  // namespace

Command add_devices(CLI::App& app) {
  return {app.add_subcommand("devices", "List the USB and PCIe devices that may be boards"),
          run_devices};
}

}  // namespace quadrille::cli
