#include <fmt/format.h>
#include <sys/file.h>

#include <fstream>

#include "pcie/mapped_bar.hpp"

namespace quadrille::pcie {
namespace {

bool locked_down() {
  const std::string modes = read_attribute("/sys/kernel/security/lockdown");
  return !modes.empty() && modes.find("[none]") == std::string::npos;
}

CardError refusal(const Device& device, const std::string& action) {
  const int error = errno;
  if (error == EPERM && locked_down()) {
    return CardError{fmt::format(
        "kernel lockdown forbids mapping pcie:{} through sysfs: turn the IOMMU on and bind the "
        "card to vfio-pci, or boot without Secure Boot",
        device.address)};
  }
  if (error == EACCES || error == EPERM) {
    return CardError{fmt::format(
        "no permission to {} pcie:{}: run as root, or turn the IOMMU on and bind the card to "
        "vfio-pci",
        action, device.address)};
  }
  errno = error;
  return cannot(action + " pcie:" + device.address);
}

class SysfsBar final : public MappedBar {
 public:
  explicit SysfsBar(const Device& device)
      : resource_(open((folder_of(device.address) / "resource0").c_str(), O_RDWR | O_CLOEXEC),
                  [&] { return refusal(device, "open"); }) {
    if (flock(resource_.number(), LOCK_EX | LOCK_NB) != 0) {
      throw busy(device);
    }
    require_size(device, std::filesystem::file_size(folder_of(device.address) / "resource0"));
    bar_ = map(wire::pcie::kBarBytes, resource_.number());
    if (!bar_) {
      throw refusal(device, "map");
    }
    // The kernel counts each request, so only the first program makes one.
    const auto enable = folder_of(device.address) / "enable";
    if (read_attribute(enable) == "0" && !(std::ofstream(enable) << "1" << std::flush)) {
      throw refusal(device, "enable");
    }
  }

  std::optional<Ring> open_ring() override { return std::nullopt; }

 private:
  Descriptor resource_;
};

}  // namespace

std::unique_ptr<Bar> map_by_sysfs(const Device& device) {
  return std::make_unique<SysfsBar>(device);
}

}  // namespace quadrille::pcie
