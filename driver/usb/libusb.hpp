// Owning wrappers for libusb.
#pragma once

#include <libusb.h>

#include <memory>
#include <string>
#include <vector>

#include "quadrille/error.hpp"

namespace quadrille::usb {

inline constexpr int kFtdiVendor = 0x0403;

template <auto Release>
struct Releaser {
  template <typename Resource>
  void operator()(Resource* resource) const {
    Release(resource);
  }
};

using Context = std::unique_ptr<libusb_context, Releaser<libusb_exit>>;
using Handle = std::unique_ptr<libusb_device_handle, Releaser<libusb_close>>;

/// The device was unplugged or reset, so its handle is of no more use.
struct Detached : CardError {
  explicit Detached(const std::string& cause = "the card was unplugged") : CardError(cause) {}
};

inline std::string error_text(int status) {
  return libusb_strerror(static_cast<libusb_error>(status));
}

inline Context make_context() {
  libusb_context* context = nullptr;
  if (const int status = libusb_init(&context); status != 0) {
    throw CardError("cannot use USB on this system: " + error_text(status));
  }
  return Context(context);
}

/// The hubs' ports that lead to the device, which outlast its address.
inline std::vector<std::uint8_t> ports_of(libusb_device* device) {
  constexpr int kDeepest = 7;
  std::vector<std::uint8_t> ports(kDeepest);
  ports.resize(std::max(0, libusb_get_port_numbers(device, ports.data(), kDeepest)));
  return ports;
}

class DeviceList {
 public:
  explicit DeviceList(libusb_context* context) : size_(libusb_get_device_list(context, &list_)) {
    if (size_ < 0) {
      throw CardError("cannot list USB devices: " + error_text(static_cast<int>(size_)));
    }
  }
  DeviceList(const DeviceList&) = delete;
  DeviceList& operator=(const DeviceList&) = delete;
  ~DeviceList() { libusb_free_device_list(list_, 1); }

  [[nodiscard]] libusb_device** begin() const { return list_; }
  [[nodiscard]] libusb_device** end() const { return list_ + size_; }

  /// Throws Detached if there is none.
  [[nodiscard]] libusb_device* at(int bus, int address) const {
    for (libusb_device* device : *this) {
      if (libusb_get_bus_number(device) == bus && libusb_get_device_address(device) == address) {
        return device;
      }
    }
    throw Detached();
  }

 private:
  libusb_device** list_ = nullptr;
  ssize_t size_;
};

/// Null on failure, with the reason in `status`.
inline Handle try_open(libusb_device* device, int& status) {
  libusb_device_handle* handle = nullptr;
  status = libusb_open(device, &handle);
  return Handle(handle);
}

}  // namespace quadrille::usb
