// Cards on USB.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "quadrille/card.hpp"
#include "quadrille/link_transport.hpp"

namespace quadrille::usb {

struct Device {
  int bus = 0;
  int address = 0;
  /// "1-2.4", as Linux writes it: the bus, then the hubs' ports. It outlasts the address.
  std::string port;
  int vendor_id = 0;
  int product_id = 0;
  int release = 0;  ///< bcdDevice, which tells FTDI chips apart
  std::string product;
  std::string serial;
  bool accessible = false;

  /// "1.5", as a selector writes it.
  [[nodiscard]] std::string location() const;
  /// Whether it has the ids of an image that is a USB device itself, and so is no FTDI chip.
  [[nodiscard]] bool high_speed() const;
  /// Whether its descriptors show it to be one of the supported boards.
  [[nodiscard]] bool recognised() const;
  /// One line, beginning with the `--card` values that name it.
  [[nodiscard]] std::string describe() const;
};

/// Every device that may be a board. It reads descriptors, and sends them nothing else. Throws
/// CardError.
std::vector<Device> list_devices();

/// What follows "usb:": a serial number, a port path or BUS.ADDRESS, then perhaps ",channel=B" and
/// ",baud=N".
struct Selector {
  std::string device;  ///< empty for the one recognised board
  std::optional<char> channel;
  std::optional<int> baud;

  /// Throws InputError.
  static Selector parse(std::string_view text);

  /// The one device meant. It never guesses: throws CardError, listing the choices.
  [[nodiscard]] Device choose(const std::vector<Device>& devices) const;
};

struct Options {
  LinkTiming timing;
  std::function<void(const std::string&)> warn;
  /// Once this is set, the card fails at its next poll, so that a signal can end a program tidily.
  const std::atomic<bool>* interrupted = nullptr;
};

class FtdiPort;

/// A claimed device. Opening goes a layer at a time, so that a failure can be placed; each step
/// throws CardError with the cause and its cure.
class Link {
 public:
  /// Claims the device, and sets up its chip if it has one.
  Link(const Selector& selector, Options options);

  /// Checks that a card answers. Behind an FTDI chip, returns the fastest rate that is clean.
  std::optional<int> reach();
  EchoResult echo(int words);
  /// The card keeps the device claimed after this object has gone.
  std::unique_ptr<Card> open_card();

  [[nodiscard]] const Device& device() const { return device_; }

 private:
  int find_rate();

  Options options_;
  Device device_;
  std::shared_ptr<ByteStream> port_;
  FtdiPort* chip_ = nullptr;  ///< the port, if it is one
  std::vector<int> rates_;
};

/// All of Link's steps.
std::unique_ptr<Card> open_card(const Selector& selector, const Options& options);

}  // namespace quadrille::usb
