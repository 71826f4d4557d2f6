// A host controller, on the ULPI pins of the Verilated high-speed design.
#include <algorithm>
#include <functional>
#include <utility>

#include "link/mock_device.hpp"
#include "models/usb_host.hpp"
#include "usb/high_speed.hpp"

namespace quadrille::testing {
namespace {

/// The host's own copy of a request, since the request may be withdrawn while the host runs.
struct Turn {
  int id = -1;
  std::optional<UsbHost::Transfer> transfer;

  /// Returns the number of bytes that have moved since the last call.
  std::size_t follow(BulkRequest* request) {
    if (request != nullptr && request->id != id) {
      id = request->id;
      transfer = {{request->buffer.begin(), request->buffer.end()}};
    }
    std::size_t fresh = 0;
    if (request != nullptr && transfer && (transfer->done || transfer->moved > request->moved)) {
      std::copy_n(transfer->bytes.begin(), transfer->moved, request->buffer.begin());
      fresh = transfer->moved - std::exchange(request->moved, transfer->moved);
      request->done = transfer->done;
    }
    if (request == nullptr || request->done) {
      *this = {};
    }
    return fresh;
  }
};

class HighSpeedBoard final : public MockDevice {
 public:
  explicit HighSpeedBoard(const nlohmann::json& spec) {
    const UsbHost::Description found = host_.start();
    description_ = {found.descriptors,
                    spec.value("megabits", 480),
                    spec.value("product", found.product),
                    found.serial,
                    high_speed::kToCard,
                    high_speed::kToHost,
                    false};
  }

  [[nodiscard]] const Description& description() const override { return description_; }

  void clear_halt(int endpoint) override {
    asked_.emplace_back([this, endpoint] { host_.clear_halt(endpoint); });
  }
  void reset_bus() override {
    asked_.emplace_back([this] { host_.start(); });
  }

  void exchange(BulkRequest* write, BulkRequest* read) override {
    write_.follow(write);
    bytes_to_host_ += read_.follow(read);
    due_ = std::exchange(asked_, {});
  }

  bool run(bool claimed) override {
    for (const auto& action : due_) {
      action();
    }
    if (write_.transfer) {
      host_.write(*write_.transfer);
    }
    if (read_.transfer) {
      host_.read(*read_.transfer);
    } else if (claimed) {
      host_.idle();
    }
    return claimed;
  }

  nlohmann::json update(const nlohmann::json& /*changes*/) override {
    return {{"bytes_to_host", bytes_to_host_}};
  }

 private:
  UsbHost host_;
  Description description_{};
  Turn write_;
  Turn read_;
  std::vector<std::function<void()>> asked_;
  std::vector<std::function<void()>> due_;
  std::size_t bytes_to_host_ = 0;
};

}  // namespace

std::unique_ptr<MockDevice> high_speed_board(const nlohmann::json& spec) {
  return std::make_unique<HighSpeedBoard>(spec);
}

}  // namespace quadrille::testing
