// What is behind a mock USB bus's device node.
#pragma once

#include <memory>
#include <nlohmann/json.hpp>
#include <optional>

#include "link/byte_stream.hpp"

namespace quadrille::testing {

struct BulkRequest {
  int id;
  std::span<std::uint8_t> buffer;
  std::size_t moved = 0;
  bool done = false;
};

/// `run` overlaps the other calls, but for `exchange`, so the two must share what it touches.
class MockDevice {
 public:
  struct Description {
    Bytes descriptors;
    int megabits;
    std::string product;
    std::optional<std::string> serial;
    int to_card;  ///< an endpoint's address
    int to_host;
    bool has_kernel_driver;
  };

  MockDevice() = default;
  MockDevice(const MockDevice&) = delete;
  MockDevice& operator=(const MockDevice&) = delete;
  virtual ~MockDevice() = default;

  [[nodiscard]] virtual const Description& description() const = 0;
  /// A vendor's request. False for a stall.
  virtual bool control(std::span<const std::uint8_t> /*setup*/) { return false; }
  virtual void clear_halt(int /*endpoint*/) {}
  virtual void reset_bus() {}
  /// Moves bytes for the oldest unfinished request each way, if there is one.
  virtual void exchange(BulkRequest* write, BulkRequest* read) = 0;
  /// Simulates a little more. False if there was nothing to simulate.
  virtual bool run(bool claimed) = 0;
  /// Changes the conditions that `changes` names, and returns the device's state.
  virtual nlohmann::json update(const nlohmann::json& changes) = 0;
};

/// `spec` has `chip` (ft231x, ft2232h or ft4232h), `product`, perhaps `serial`, and `design`:
/// ulx3s, ecpix5, or none for a board whose pins stay silent.
std::unique_ptr<MockDevice> ftdi_board(const nlohmann::json& spec);
/// The high-speed design. `spec` may change the `product` or `megabits` that the bus reports.
std::unique_ptr<MockDevice> high_speed_board(const nlohmann::json& spec);

}  // namespace quadrille::testing
