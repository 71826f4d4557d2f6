#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>

#include "boards/boards.hpp"
#include "usb/libusb.hpp"
#include "usb/usb.hpp"

namespace quadrille::usb {
namespace {

std::string port_path(libusb_device* device) {
  return fmt::format("{}-{}", libusb_get_bus_number(device), fmt::join(ports_of(device), "."));
}

/// Linux keeps each device's strings, which can be read without the right to open it.
std::optional<std::string> kept_string(libusb_device* device, std::string_view name) {
  std::ifstream file(fmt::format("/sys/bus/usb/devices/{}/{}", port_path(device), name));
  std::string text;
  return std::getline(file, text) ? std::optional(text) : std::nullopt;
}

std::string read_string(libusb_device* device, const Handle& handle, std::string_view name,
                        std::uint8_t index) {
  if (const auto kept = kept_string(device, name)) {
    return *kept;
  }
  std::array<unsigned char, 256> text{};
  const int size = handle && index != 0 ? libusb_get_string_descriptor_ascii(
                                              handle.get(), index, text.data(), text.size())
                                        : 0;
  return {text.begin(), text.begin() + std::max(0, size)};
}

}  // namespace

std::vector<Device> list_devices() {
  const Context context = make_context();
  std::vector<Device> devices;
  for (libusb_device* device : DeviceList(context.get())) {
    libusb_device_descriptor descriptor{};
    if (libusb_get_device_descriptor(device, &descriptor) != 0 ||
        (descriptor.idVendor != kFtdiVendor &&
         own_device(descriptor.idVendor, descriptor.idProduct) == nullptr)) {
      continue;
    }
    int status = 0;
    const Handle handle = try_open(device, status);
    devices.push_back({.bus = libusb_get_bus_number(device),
                       .address = libusb_get_device_address(device),
                       .port = port_path(device),
                       .vendor_id = descriptor.idVendor,
                       .product_id = descriptor.idProduct,
                       .release = descriptor.bcdDevice,
                       .product = read_string(device, handle, "product", descriptor.iProduct),
                       .serial = read_string(device, handle, "serial", descriptor.iSerialNumber),
                       .accessible = status != LIBUSB_ERROR_ACCESS});
  }
  std::ranges::sort(devices, {},
                    [](const Device& each) { return std::pair(each.bus, each.address); });
  return devices;
}

}  // namespace quadrille::usb
