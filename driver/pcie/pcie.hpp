// Cards on PCIe, under Linux.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "quadrille/card.hpp"

namespace quadrille::pcie {

struct Device {
  std::string address;      ///< "0000:03:00.0"
  std::string driver;       ///< the kernel's, if one is bound
  std::string iommu_group;  ///< empty if there is no IOMMU

  [[nodiscard]] bool uses_vfio() const { return driver == "vfio-pci"; }
  /// One line, beginning with the `--card` value that names it.
  [[nodiscard]] std::string describe() const;
};

/// Every device with a card's ids. It reads only what the kernel has kept of them.
std::vector<Device> list_devices();

/// An address in full, from one that may lack its domain. Throws InputError.
std::string parse_address(std::string_view text);

struct Options {
  double timeout_scale = 1;
  std::function<void(const std::string&)> warn;
};

/// The card at a full address, or with an empty one, the only card. Throws CardError with the cause
/// and its cure.
std::unique_ptr<Card> open_card(const std::string& address, const Options& options);

}  // namespace quadrille::pcie
