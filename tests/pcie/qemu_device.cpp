// The Verilated PCIe card as the far end of QEMU's x-pci-proxy-dev, whose socket is on stdin. This
// also plays the hard block's configuration space.
//
// The proxy gives its device the guest's memory with no IOMMU between. So this walks the guest's
// VT-d tables itself, from a root that the guest's start-up script leaves in the configuration
// space.
#include <linux/pci_regs.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstring>
#include <iostream>
#include <utility>

#include "models/root_complex.hpp"

namespace quadrille::testing {
namespace {

constexpr int kSocket = 0;
constexpr int kMostRegions = 8;
constexpr int kTableRootRegister = 0x80;
/// 00:04.0, where the test puts the device.
constexpr unsigned kDeviceId = 4 << 3;

enum class Command {
  Memory,
  Return,
  WriteConfig,
  ReadConfig,
  WriteBar,
  ReadBar,
  Interrupts,
  Reset
};

struct Header {
  Command command;
  std::size_t size;
};
struct MemoryMessage {
  std::array<std::uint64_t, kMostRegions> starts, sizes, offsets;
};
struct ConfigMessage {
  std::uint32_t place, value, bytes;
};
struct BarMessage {
  std::uint64_t address, value;
  std::uint32_t bytes;
};

class GuestCard final : public RootComplex {
 public:
  GuestCard() : RootComplex(0, 1) {
    block.id = kDeviceId;
    block.stall_percent = 0;
    set(config_, PCI_VENDOR_ID, wire::pcie::kVendorId | wire::pcie::kDeviceId << 16);
    set(config_, PCI_CLASS_REVISION, 0x1200'0000);
    set(config_, PCI_SUBSYSTEM_VENDOR_ID, wire::pcie::kVendorId | wire::pcie::kSubsystemId << 16);
    set(writable_, PCI_COMMAND, PCI_COMMAND_MEMORY | PCI_COMMAND_MASTER);
    set(writable_, PCI_BASE_ADDRESS_0, -wire::pcie::kBarBytes);
    set(writable_, kTableRootRegister, ~0U);
  }

  /// False once QEMU has gone.
  bool serve() {
    pollfd socket = {kSocket, POLLIN, 0};
    if (poll(&socket, 1, block.bus_master ? 0 : 1) == 0) {
      relax();
      return true;
    }
    Header header{};
    std::array<int, kMostRegions> files{};
    const int file_count = receive_header(header, files);
    std::array<char, sizeof(MemoryMessage)> body{};
    if (file_count < 0 || header.size > body.size() ||
        (header.size > 0 && recv(kSocket, body.data(), header.size, MSG_WAITALL) <= 0)) {
      return false;
    }
    if (header.command == Command::Memory) {
      map_memory(as<MemoryMessage>(body.data()), std::span(files).first(file_count));
    } else if (header.command != Command::Interrupts) {
      const struct {
        Header header;
        std::uint64_t value;
      } reply = {{Command::Return, sizeof(std::uint64_t)}, answer(header.command, body.data())};
      send(kSocket, &reply, sizeof reply, 0);
    }
    std::for_each_n(files.begin(), file_count, close);
    return true;
  }

 private:
  using Space = std::array<std::uint8_t, PCI_CFG_SPACE_SIZE>;

  template <typename Value>
  static Value as(const void* bytes) {
    Value value{};
    std::memcpy(&value, bytes, sizeof value);
    return value;
  }

  static void set(Space& space, int place, std::uint32_t value) {
    std::memcpy(&space[place], &value, sizeof value);
  }

  /// Returns how many files came with it, or -1.
  static int receive_header(Header& header, std::span<int> files) {
    iovec part = {&header, sizeof header};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(kMostRegions * sizeof(int))> control{};
    msghdr message = {nullptr, 0, &part, 1, control.data(), control.size(), 0};
    if (recvmsg(kSocket, &message, MSG_WAITALL) != sizeof header) {
      return -1;
    }
    const cmsghdr* const rights = CMSG_FIRSTHDR(&message);
    const std::size_t bytes = rights != nullptr ? rights->cmsg_len - CMSG_LEN(0) : 0;
    std::memcpy(files.data(), control.data() + CMSG_LEN(0), bytes);
    return static_cast<int>(bytes / sizeof(int));
  }

  std::uint64_t answer(Command command, const char* body) {
    if (command == Command::Reset) {
      block.reset();
      return 0;
    }
    if (command == Command::ReadConfig || command == Command::WriteConfig) {
      return configure(as<ConfigMessage>(body), command == Command::WriteConfig);
    }
    const auto access = as<BarMessage>(body);
    const auto offset = static_cast<int>(access.address % wire::pcie::kBarBytes);
    require(access.bytes == 4 || access.bytes == 8, "the guest touched part of a word");
    if (command == Command::ReadBar) {
      return access.bytes == 4 ? read(offset) : read_pair(offset);
    }
    access.bytes == 4 ? write(offset, access.value) : write_pair(offset, access.value);
    return 0;
  }

  std::uint32_t configure(const ConfigMessage& access, bool is_write) {
    std::uint32_t value = 0;
    for (unsigned byte = 0; byte < access.bytes; ++byte) {
      std::uint8_t& held = config_.at(access.place + byte);
      const unsigned changed = is_write ? writable_.at(access.place + byte) : 0;
      held = (held & ~changed) | (access.value >> 8 * byte & changed);
      value |= unsigned{held} << 8 * byte;
    }
    block.bus_master = (config_[PCI_COMMAND] & PCI_COMMAND_MASTER) != 0;
    return value;
  }

  void map_memory(const MemoryMessage& message, std::span<const int> files) {
    for (const auto& [start, bytes] : std::exchange(regions_, {})) {
      munmap(bytes.data(), bytes.size());
    }
    for (std::size_t index = 0; index < files.size(); ++index) {
      void* const bytes = mmap(nullptr, message.sizes[index], PROT_READ | PROT_WRITE, MAP_SHARED,
                               files[index], static_cast<off_t>(message.offsets[index]));
      require(bytes != MAP_FAILED, "the guest's memory cannot be mapped");
      regions_.push_back(
          {message.starts[index], {static_cast<char*>(bytes), message.sizes[index]}});
    }
  }

  char* physical(std::uint64_t address) {
    for (const auto& [start, bytes] : regions_) {
      if (address - start < bytes.size()) {
        return &bytes[address - start];
      }
    }
    throw Violation("an address is outside the guest's memory");
  }

  void store(std::uint64_t address, wire::Word word) override {
    constexpr std::uint64_t kPage = 0x000f'ffff'ffff'f000;
    const auto entry = [&](std::uint64_t table, std::uint64_t index, unsigned needs) {
      const auto value = as<std::uint64_t>(physical((table & kPage) + 8 * index));
      require((value & needs) == needs, "the IOMMU would have refused a write");
      return value;
    };
    const std::uint64_t contexts = entry(as<std::uint32_t>(&config_[kTableRootRegister]), 0, 1);
    std::uint64_t table = entry(contexts, std::uint64_t{2} * kDeviceId, 1);
    for (unsigned level = 2 + entry(contexts, 2 * kDeviceId + 1, 0) % 8; level > 0; --level) {
      table = entry(table, (address >> (3 + 9 * level)) % 512, 2);
    }
    *reinterpret_cast<volatile wire::Word*>(physical((table & kPage) + address % 4096)) = word;
  }

  struct Region {
    std::uint64_t start;
    std::span<char> bytes;
  };

  Space config_{};
  Space writable_{};
  std::vector<Region> regions_;
};

}  // namespace
}  // namespace quadrille::testing

int main() try {
  quadrille::testing::GuestCard card;
  while (card.serve()) {
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
