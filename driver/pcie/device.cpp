#include <fmt/format.h>

#include <cctype>

#include "common/text.hpp"
#include "pcie/pcie.hpp"
#include "quadrille/error.hpp"

namespace quadrille::pcie {

std::string Device::describe() const {
  return fmt::format("pcie:{}  {}, {}", address, driver.empty() ? "no driver" : "driver " + driver,
                     iommu_group.empty() ? "no IOMMU" : "IOMMU group " + iommu_group);
}

std::string parse_address(std::string_view text) {
  constexpr std::string_view kShortForm = "00:00.0";
  std::string address = (text.size() == kShortForm.size() ? "0000:" : "") + std::string(text);
  std::string form;
  for (char& letter : address) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    form += std::isxdigit(static_cast<unsigned char>(letter)) != 0 ? '0' : letter;
  }
  // Behind some bridges, a domain has five digits.
  if (form != "0000:00:00.0" && form != "00000:00:00.0") {
    throw InputError(
        fmt::format("{} is not a PCI address, such as 03:00.0 or 0000:03:00.0", quote(text)));
  }
  return address;
}

}  // namespace quadrille::pcie
