#include "usb/ftdi_port.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace quadrille::usb {
namespace {

using namespace std::chrono_literals;
using ftdi::kStatusBytes;

/// Enough for the host to look away for 13 ms while the card sends all that it can.
constexpr std::size_t kQueuedReads = 32;
constexpr int kFtdiCannotClaim = -5;

const char* const kUnplugged = "the card was unplugged";

void LIBUSB_CALL mark_done(libusb_transfer* urb) { *static_cast<int*>(urb->user_data) = 1; }

}  // namespace

FtdiPort::FtdiPort(const Device& device, char channel, const std::atomic<bool>* interrupted)
    : ftdi_(ftdi_new()), interrupted_(interrupted) {
  if (!ftdi_) {
    throw CardError("cannot start libftdi");
  }
  ftdi_->module_detach_mode = AUTO_DETACH_REATACH_SIO_MODULE;
  check(ftdi_set_interface(ftdi_.get(), static_cast<ftdi_interface>(INTERFACE_A + channel - 'A')),
        "choose the channel");
  claim(device);
  try {
    // An interrupted loader can leave the chip in bit-bang mode. One that refuses has no such mode.
    ftdi_set_bitmode(ftdi_.get(), 0, BITMODE_RESET);
    check(ftdi_set_line_property(ftdi_.get(), BITS_8, STOP_BIT_1, NONE), "set 8N1");
    // On a ULX3S the handshake pins are JTAG.
    check(ftdi_setflowctrl(ftdi_.get(), SIO_DISABLE_FLOW_CTRL), "turn flow control off");
    check(ftdi_set_latency_timer(ftdi_.get(), ftdi::kLatencyMilliseconds), "set the latency timer");
  } catch (const CardError&) {
    ftdi_usb_close(ftdi_.get());
    throw;
  }
}

void FtdiPort::claim(const Device& device) {
  const std::string name = "usb:" + device.location();
  const DeviceList list(ftdi_->usb_ctx);
  auto* const* const found = std::ranges::find_if(list, [&](libusb_device* each) {
    return libusb_get_bus_number(each) == device.bus &&
           libusb_get_device_address(each) == device.address;
  });
  if (found == list.end()) {
    throw CardError(kUnplugged);
  }
  if (!device.accessible) {
    throw CardError(fmt::format(
        "no permission to open {}: copy driver/udev/70-quadrille.rules to /etc/udev/rules.d, "
        "and plug the board in again",
        name));
  }
  const int status = ftdi_usb_open_dev(ftdi_.get(), *found);
  if (status == kFtdiCannotClaim) {
    throw CardError(fmt::format("{} is busy: close the engine or loader that is using it", name));
  }
  check(status, "open " + name);
}

FtdiPort::~FtdiPort() {
  const auto await = [this](const std::list<Transfer>& queue, Seconds patience) {
    const Seconds deadline = now() + patience;
    while (!std::ranges::all_of(queue, &Transfer::done) && now() < deadline) {
      handle_events(1ms);
    }
  };
  await(writes_, 20ms);
  for (std::list<Transfer>* queue : {&writes_, &reads_}) {
    for (Transfer& transfer : *queue) {
      if (transfer.done == 0) {
        libusb_cancel_transfer(transfer.urb.get());
      }
    }
    await(*queue, 2s);
  }
  // Releasing the interface gives it back to the kernel's driver.
  ftdi_usb_close(ftdi_.get());
}

void FtdiPort::check(int status, std::string_view action) const {
  if (status < 0) {
    throw CardError(fmt::format("cannot {}: {}", action, ftdi_get_error_string(ftdi_.get())));
  }
}

void FtdiPort::set_baud(int baud) {
  check(ftdi_set_baudrate(ftdi_.get(), baud), fmt::format("set {} baud", baud));
  check(ftdi_tcioflush(ftdi_.get()), "empty the chip's buffers");
}

void FtdiPort::submit(std::list<Transfer>& queue, int endpoint, Bytes buffer) {
  Transfer& transfer = queue.emplace_back();
  transfer.urb.reset(libusb_alloc_transfer(0));
  transfer.buffer = std::move(buffer);
  int status = LIBUSB_ERROR_NO_MEM;
  if (transfer.urb) {
    libusb_fill_bulk_transfer(transfer.urb.get(), ftdi_->usb_dev, endpoint, transfer.buffer.data(),
                              static_cast<int>(transfer.buffer.size()), mark_done, &transfer.done,
                              0);
    status = libusb_submit_transfer(transfer.urb.get());
  }
  if (status != 0) {
    queue.pop_back();
    throw CardError(status == LIBUSB_ERROR_NO_DEVICE
                        ? kUnplugged
                        : fmt::format("a USB transfer failed: {}",
                                      libusb_strerror(static_cast<libusb_error>(status))));
  }
}

void FtdiPort::handle_events(std::chrono::microseconds wait) {
  timeval timeout{0, static_cast<suseconds_t>(wait.count())};
  libusb_handle_events_timeout_completed(ftdi_->usb_ctx, &timeout, nullptr);
}

std::optional<FtdiPort::Transfer> FtdiPort::take_finished(std::list<Transfer>& queue) {
  if (queue.empty() || queue.front().done == 0) {
    return std::nullopt;
  }
  Transfer transfer = std::move(queue.front());
  queue.pop_front();
  if (transfer.urb->status == LIBUSB_TRANSFER_NO_DEVICE) {
    throw CardError(kUnplugged);
  }
  // Any other failure only loses bytes, which the link sends again.
  if (transfer.urb->status == LIBUSB_TRANSFER_STALL) {
    libusb_clear_halt(ftdi_->usb_dev, transfer.urb->endpoint);
  }
  return transfer;
}

// libftdi names endpoints from the chip's side: in_ep carries the host's writes.
void FtdiPort::write(std::span<const std::uint8_t> bytes) {
  submit(writes_, ftdi_->in_ep, {bytes.begin(), bytes.end()});
}

void FtdiPort::read_within(std::chrono::microseconds wait, Bytes& bytes) {
  if (interrupted_ != nullptr && *interrupted_) {
    throw CardError("interrupted");
  }
  while (reads_.size() < kQueuedReads) {
    submit(reads_, ftdi_->out_ep,
           Bytes(std::size_t{ftdi::kPacketsPerRead} * ftdi_->max_packet_size));
  }
  handle_events(wait);
  while (take_finished(writes_)) {
  }
  while (const auto transfer = take_finished(reads_)) {
    // Every packet of a transfer begins with the status bytes.
    const auto received = std::span(transfer->buffer).first(transfer->urb->actual_length);
    for (std::size_t start = 0; start + kStatusBytes < received.size();
         start += ftdi_->max_packet_size) {
      const auto packet = received.subspan(
          start, std::min<std::size_t>(ftdi_->max_packet_size, received.size() - start));
      bytes.insert(bytes.end(), packet.begin() + kStatusBytes, packet.end());
    }
  }
}

}  // namespace quadrille::usb
