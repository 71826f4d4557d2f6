#pragma once

#include <chrono>
#include <functional>
#include <list>
#include <optional>

#include "link/byte_stream.hpp"
#include "usb/libusb.hpp"

namespace quadrille::usb {

/// A bulk endpoint each way, with transfers queued on both. A transfer that fails only loses bytes,
/// which the link sends again. Calls throw Detached if the device is no longer this program's.
class BulkPipes {
 public:
  struct Shape {
    int to_card;  ///< an endpoint's address
    int to_host;
    std::size_t queued_reads;
    std::size_t read_bytes;
  };
  using Take = std::function<void(std::span<const std::uint8_t>)>;

  /// The interface must stay claimed until this has gone.
  BulkPipes(libusb_context* context, libusb_device_handle* handle, Shape shape)
      : context_(context), handle_(handle), shape_(shape) {}
  BulkPipes(const BulkPipes&) = delete;
  BulkPipes& operator=(const BulkPipes&) = delete;
  /// Gives the last writes a moment to leave.
  ~BulkPipes();

  void write(std::span<const std::uint8_t> bytes);
  /// Passes on each read that has ended, in order. One may be empty.
  void read(std::chrono::microseconds wait, const Take& take);

 private:
  struct Transfer {
    std::unique_ptr<libusb_transfer, Releaser<libusb_free_transfer>> urb;
    Bytes buffer;
    int done = 0;
  };
  using Queue = std::list<Transfer>;

  void submit(Queue& queue, int endpoint, Bytes buffer);
  void handle_events(std::chrono::microseconds wait);
  void await(const Queue& queue, std::chrono::milliseconds patience);
  void cancel(Queue& queue);
  /// Removes the oldest transfer if it has ended, and deals with its status.
  std::optional<Transfer> take_finished(Queue& queue);

  libusb_context* context_;
  libusb_device_handle* handle_;
  Shape shape_;
  Queue reads_;
  Queue writes_;
};

}  // namespace quadrille::usb
