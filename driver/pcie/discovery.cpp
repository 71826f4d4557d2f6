#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "pcie/mapped_bar.hpp"
#include "protocol/wire_card.hpp"
#include "quadrille/hardware.hpp"

namespace quadrille::pcie {
namespace {

namespace fs = std::filesystem;

bool has_a_cards_ids(const fs::path& folder) {
  const auto is = [&](const char* attribute, int id) {
    return read_attribute(folder / attribute) == fmt::format("{:#06x}", id);
  };
  return is("vendor", wire::pcie::kVendorId) && is("device", wire::pcie::kDeviceId) &&
         is("subsystem_device", wire::pcie::kSubsystemId);
}

std::string link_name(const fs::path& link) {
  std::error_code absent;
  return fs::read_symlink(link, absent).filename();
}

Device choose(const std::string& address) {
  const std::vector<Device> devices = list_devices();
  const auto named = std::ranges::find(devices, address, &Device::address);
  if (named != devices.end() || (address.empty() && devices.size() == 1)) {
    return address.empty() ? devices.front() : *named;
  }
  std::string listing;
  for (const Device& device : devices) {
    listing += "\n  " + device.describe();
  }
  if (address.empty() && !devices.empty()) {
    throw CardError("there are several cards, so name one with --card:" + listing);
  }
  throw CardError(
      fmt::format("no device on PCIe{} has a card's ids, {:04x}:{:04x} with subsystem {:04x}{}",
                  address.empty() ? "" : " at " + address, wire::pcie::kVendorId,
                  wire::pcie::kDeviceId, wire::pcie::kSubsystemId,
                  devices.empty() ? ": after loading a bitstream, rescan the bus or reboot"
                                  : "; there are:" + listing));
}

std::string how_to_bind(const Device& device) {
  return fmt::format("sudo driverctl set-override {} vfio-pci", device.address);
}

}  // namespace

std::string read_attribute(const fs::path& path) {
  std::string line;
  std::getline(std::ifstream(path), line);
  return line;
}

std::vector<Device> list_devices() {
  std::vector<Device> devices;
  std::error_code no_bus;
  for (const auto& entry : fs::directory_iterator(folder_of(""), no_bus)) {
    const fs::path& folder = entry.path();
    if (has_a_cards_ids(folder)) {
      devices.push_back(
          {folder.filename(), link_name(folder / "driver"), link_name(folder / "iommu_group")});
    }
  }
  std::ranges::sort(devices, {}, &Device::address);
  return devices;
}

std::unique_ptr<Card> open_card(const std::string& address, const Options& options) {
  const Device device = choose(address);
  if (!device.uses_vfio() && !device.driver.empty()) {
    throw CardError(
        fmt::format("pcie:{} is bound to the driver {}: run '{}'", device.address, device.driver,
                    device.iommu_group.empty()
                        ? fmt::format("sudo driverctl set-override {} none", device.address)
                        : how_to_bind(device)));
  }
  std::unique_ptr<Bar> bar = device.uses_vfio() ? map_by_vfio(device) : map_by_sysfs(device);
  if (!device.uses_vfio() && !device.iommu_group.empty() && options.warn) {
    options.warn(fmt::format("pcie:{} has no ring, so replies are slow; for one, run '{}'",
                             device.address, how_to_bind(device)));
  }
  return std::make_unique<WireCard>(
      std::make_unique<BarTransport>(std::move(bar), options.timeout_scale));
}

}  // namespace quadrille::pcie

namespace quadrille {

std::unique_ptr<Card> open_pcie(std::string_view address) {
  return pcie::open_card(address.empty() ? "" : pcie::parse_address(address), {});
}

}  // namespace quadrille
