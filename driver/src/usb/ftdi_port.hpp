#pragma once

#include <ftdi.h>

#include <list>

#include "quadrille/ftdi.hpp"
#include "quadrille/usb.hpp"
#include "usb/libusb.hpp"

namespace quadrille::usb {

/// One channel of an FTDI chip, as a UART. libftdi sets the chip up. The data goes by queued libusb
/// transfers, because the chip's buffer overflows within 2 ms if no read is waiting.
class FtdiPort final : public ByteStream {
 public:
  /// Takes the channel from the kernel's driver, until destruction. Throws CardError.
  FtdiPort(const Device& device, char channel, const std::atomic<bool>* interrupted);
  ~FtdiPort() override;

  /// Also drops whatever the chip still holds from before.
  void set_baud(int baud);

  void write(std::span<const std::uint8_t> bytes) override;
  void read(Bytes& bytes) override { read_within(std::chrono::milliseconds(1), bytes); }
  void read_arrived(Bytes& bytes) override { read_within({}, bytes); }
  [[nodiscard]] std::optional<LinkPace> pace() const override {
    return ftdi::pace_at(ftdi_->baudrate);
  }
  [[nodiscard]] Seconds now() const override {
    return std::chrono::steady_clock::now().time_since_epoch();
  }

 private:
  struct Transfer {
    std::unique_ptr<libusb_transfer, Releaser<libusb_free_transfer>> urb;
    Bytes buffer;
    int done = 0;
  };

  void claim(const Device& device);
  void check(int status, std::string_view action) const;
  void submit(std::list<Transfer>& queue, int endpoint, Bytes buffer);
  void read_within(std::chrono::microseconds wait, Bytes& bytes);
  void handle_events(std::chrono::microseconds wait);
  /// Removes the oldest transfer if it has ended, and deals with its status.
  std::optional<Transfer> take_finished(std::list<Transfer>& queue);

  std::unique_ptr<ftdi_context, Releaser<ftdi_free>> ftdi_;
  const std::atomic<bool>* interrupted_;
  std::list<Transfer> reads_;
  std::list<Transfer> writes_;
};

}  // namespace quadrille::usb
