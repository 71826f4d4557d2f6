#include <fmt/format.h>
#include <linux/pci_regs.h>
#include <linux/vfio.h>
#include <sys/ioctl.h>

#include "pcie/mapped_bar.hpp"

namespace quadrille::pcie {
namespace {

constexpr int kRingBits = 12;
/// Clear of the ranges that x86 and Arm keep for interrupts.
constexpr std::uint64_t kRingAddress = 1U << 20U;

Descriptor open_node(const Device& device, const std::string& name) {
  const std::string path = "/dev/vfio/" + name;
  return {open(path.c_str(), O_RDWR | O_CLOEXEC), [&] {
            switch (errno) {
              case EACCES:
                return CardError(
                    fmt::format("no permission to open {0}: run 'sudo chown $USER {0}'", path));
              case EBUSY: return busy(device);
              case ENOENT:
                return CardError(fmt::format(
                    "there is no {}, so no IOMMU guards pcie:{}: turn one on, or unbind vfio-pci",
                    path, device.address));
              default: return cannot("open " + path);
            }
          }};
}

class VfioBar final : public MappedBar {
 public:
  explicit VfioBar(const Device& device)
      : container_(open_node(device, "vfio")),
        group_(open_node(device, device.iommu_group)),
        device_(join(device), [&] { return cannot("open pcie:" + device.address); }) {
    const vfio_region_info bar = region(VFIO_PCI_BAR0_REGION_INDEX);
    require_size(device, bar.size);
    bar_ = map(wire::pcie::kBarBytes, device_.number(), bar.offset);
    if (!bar_) {
      throw cannot("map pcie:" + device.address);
    }
  }

  std::optional<Ring> open_ring() override {
    const std::size_t page = sysconf(_SC_PAGESIZE);
    const std::size_t bytes = ((sizeof(wire::Word) << kRingBits) / page + 1) * page;
    ring_ = map(bytes, -1);
    vfio_iommu_type1_dma_map request = {.argsz = sizeof request,
                                        .flags = VFIO_DMA_MAP_FLAG_READ | VFIO_DMA_MAP_FLAG_WRITE,
                                        .vaddr = reinterpret_cast<std::uintptr_t>(ring_.get()),
                                        .iova = kRingAddress,
                                        .size = bytes};
    if (!ring_ || ioctl(container_.number(), VFIO_IOMMU_MAP_DMA, &request) != 0) {
      throw errno == ENOMEM ? CardError("cannot lock the reply ring in memory: raise 'ulimit -l'")
                            : cannot("map the reply ring");
    }
    // The kernel turns this off again when the device is closed, however the program ends.
    const auto place =
        static_cast<off_t>(region(VFIO_PCI_CONFIG_REGION_INDEX).offset + PCI_COMMAND);
    std::uint16_t command = 0;
    const bool read = pread(device_.number(), &command, sizeof command, place) == sizeof command;
    command |= PCI_COMMAND_MASTER;
    if (!read || pwrite(device_.number(), &command, sizeof command, place) != sizeof command) {
      throw cannot("turn bus mastering on");
    }
    return Ring{static_cast<wire::Word*>(ring_.get()), kRingAddress, kRingBits};
  }

 private:
  /// Returns the device's descriptor, or -1.
  [[nodiscard]] int join(const Device& device) const {
    vfio_group_status status = {.argsz = sizeof status, .flags = 0};
    if (ioctl(group_.number(), VFIO_GROUP_GET_STATUS, &status) != 0) {
      return -1;
    }
    if ((status.flags & VFIO_GROUP_FLAGS_VIABLE) == 0) {
      throw CardError(fmt::format(
          "pcie:{} shares IOMMU group {} with a device that has a driver: unbind that, or move the "
          "card to another slot",
          device.address, device.iommu_group));
    }
    int container = container_.number();
    if (ioctl(group_.number(), VFIO_GROUP_SET_CONTAINER, &container) != 0) {
      return -1;
    }
    if (ioctl(container, VFIO_SET_IOMMU, VFIO_TYPE1v2_IOMMU) != 0) {
      throw CardError(std::string(cannot("use the IOMMU").what()) +
                      "; load vfio_iommu_type1, and turn interrupt remapping on");
    }
    return ioctl(group_.number(), VFIO_GROUP_GET_DEVICE_FD, device.address.c_str());
  }

  [[nodiscard]] vfio_region_info region(unsigned index) const {
    vfio_region_info info{};
    info.argsz = sizeof info;
    info.index = index;
    if (ioctl(device_.number(), VFIO_DEVICE_GET_REGION_INFO, &info) != 0) {
      throw cannot("find the card's regions");
    }
    return info;
  }

  Mapping ring_;
  Descriptor container_;
  Descriptor group_;
  Descriptor device_;
};

}  // namespace

std::unique_ptr<Bar> map_by_vfio(const Device& device) { return std::make_unique<VfioBar>(device); }

}  // namespace quadrille::pcie
