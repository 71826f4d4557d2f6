// What the two ways to map a card have in common.
#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <system_error>

#include "pcie/pcie.hpp"
#include "pcie/transport.hpp"
#include "quadrille/error.hpp"

namespace quadrille::pcie {

inline std::filesystem::path folder_of(const std::string& address) {
  return "/sys/bus/pci/devices/" + address;
}

/// The file's first line; empty if it cannot be read.
std::string read_attribute(const std::filesystem::path& path);

/// Names errno.
inline CardError cannot(const std::string& action) {
  return CardError{"cannot " + action + ": " + std::generic_category().message(errno)};
}

inline CardError busy(const Device& device) {
  return CardError{"pcie:" + device.address + " is busy: close the program that is using it"};
}

class Descriptor {
 public:
  /// Throws what `failure` gives, if `number` is a failed call's.
  template <typename Failure>
  Descriptor(int number, Failure failure) : number_(number) {
    if (number_ < 0) {
      throw failure();
    }
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(number_); }

  [[nodiscard]] int number() const { return number_; }

 private:
  int number_;
};

struct Unmapper {
  std::size_t bytes;
  void operator()(void* start) const { munmap(start, bytes); }
};
using Mapping = std::unique_ptr<void, Unmapper>;

/// Of a file, or with -1 of fresh memory. Null on failure, with the reason in errno.
inline Mapping map(std::size_t bytes, int file, std::uint64_t offset = 0) {
  void* const start =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | (file < 0 ? MAP_ANONYMOUS : 0),
           file, static_cast<off_t>(offset));
  return {start == MAP_FAILED ? nullptr : start, {bytes}};
}

class MappedBar : public Bar {
 public:
  wire::Word read(int offset) final { return at<wire::Word>(offset); }
  std::uint64_t read_pair(int offset) final { return at<std::uint64_t>(offset); }
  void write(int offset, wire::Word word) final { at<wire::Word>(offset) = word; }
  void write_pair(int offset, std::uint64_t words) final { at<std::uint64_t>(offset) = words; }
  [[nodiscard]] Seconds now() const final {
    return std::chrono::steady_clock::now().time_since_epoch();
  }

 protected:
  static void require_size(const Device& device, std::uint64_t bytes) {
    if (bytes < wire::pcie::kBarBytes) {
      throw CardError(
          "pcie:" + device.address +
          " has no BAR0 as large as a card's: set its size in the hard block, and reboot");
    }
  }

  Mapping bar_;

 private:
  template <typename Value>
  volatile Value& at(int offset) {
    return static_cast<volatile Value*>(bar_.get())[offset / sizeof(Value)];
  }
};

/// With a ring. The device must be bound to vfio-pci.
std::unique_ptr<Bar> map_by_vfio(const Device& device);
/// With no ring. The device must have no driver.
std::unique_ptr<Bar> map_by_sysfs(const Device& device);

}  // namespace quadrille::pcie
