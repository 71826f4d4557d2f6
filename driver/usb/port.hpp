#pragma once

#include <chrono>

#include "quadrille/error.hpp"
#include "usb/usb.hpp"

namespace quadrille::usb {

/// A stream through a claimed USB device, in real time.
class Port : public ByteStream {
 public:
  explicit Port(const std::atomic<bool>* interrupted) : interrupted_(interrupted) {}

  void read(Bytes& bytes) final { read_unless_interrupted(std::chrono::milliseconds(1), bytes); }
  void read_arrived(Bytes& bytes) final { read_unless_interrupted({}, bytes); }
  [[nodiscard]] Seconds now() const final {
    return std::chrono::steady_clock::now().time_since_epoch();
  }

 protected:
  static void require_access(const Device& device) {
    if (!device.accessible) {
      throw CardError("no permission to open usb:" + device.location() +
                      ": install the udev rule 70-quadrille.rules, and plug the board in again; "
                      "over SSH, join the plugdev group too");
    }
  }
  static CardError busy(const Device& device) {
    return CardError{"usb:" + device.location() +
                     " is busy: close the engine or loader that is using it"};
  }

 private:
  virtual void read_within(std::chrono::microseconds wait, Bytes& bytes) = 0;

  void read_unless_interrupted(std::chrono::microseconds wait, Bytes& bytes) {
    if (interrupted_ != nullptr && *interrupted_) {
      throw CardError("interrupted");
    }
    read_within(wait, bytes);
  }

  const std::atomic<bool>* interrupted_;
};

}  // namespace quadrille::usb
