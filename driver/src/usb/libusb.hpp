// Owning wrappers for libusb.
#pragma once

#include <libusb.h>

#include <memory>
#include <span>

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

class DeviceList {
 public:
  explicit DeviceList(libusb_context* context) : size_(libusb_get_device_list(context, &list_)) {
    if (size_ < 0) {
      throw CardError(std::string("cannot list USB devices: ") +
                      libusb_strerror(static_cast<libusb_error>(size_)));
    }
  }
  DeviceList(const DeviceList&) = delete;
  DeviceList& operator=(const DeviceList&) = delete;
  ~DeviceList() { libusb_free_device_list(list_, 1); }

  [[nodiscard]] libusb_device** begin() const { return list_; }
  [[nodiscard]] libusb_device** end() const { return list_ + size_; }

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
