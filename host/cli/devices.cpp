#include <fmt/format.h>

#include "cli/commands.hpp"
#include "quadrille/usb.hpp"

namespace quadrille::cli {
namespace {

ExitStatus run_devices(const Globals& globals) {
  globals.refuse_fen("devices");
  const std::vector<usb::Device> devices = usb::list_devices();
  if (globals.json) {
    Json list = Json::array();
    for (const usb::Device& device : devices) {
      list.push_back({{"card", "usb:" + device.location()},
                      {"vendor_id", device.vendor_id},
                      {"product_id", device.product_id},
                      {"product", device.product},
                      {"serial", device.serial},
                      {"high_speed", device.high_speed()},
                      {"recognised", device.recognised()},
                      {"accessible", device.accessible}});
    }
    print_json({{"devices", list}});
    return Success;
  }
  for (const usb::Device& device : devices) {
    fmt::print("{}\n", device.describe());
  }
  if (devices.empty()) {
    fmt::print("no device that may be a board is plugged in\n");
  }
  return Success;
}

}  // namespace

Command add_devices(CLI::App& app) {
  return {app.add_subcommand("devices", "List the USB devices that may be boards"), run_devices};
}

}  // namespace quadrille::cli
