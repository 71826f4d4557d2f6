#include "usb/bulk_pipes.hpp"

#include <algorithm>

namespace quadrille::usb {
namespace {

using namespace std::chrono_literals;

void LIBUSB_CALL mark_done(libusb_transfer* urb) { *static_cast<int*>(urb->user_data) = 1; }

}  // namespace

BulkPipes::~BulkPipes() {
  await(writes_, 20ms);
  cancel(writes_);
  cancel(reads_);
}

void BulkPipes::write(std::span<const std::uint8_t> bytes) {
  submit(writes_, shape_.to_card, {bytes.begin(), bytes.end()});
}

void BulkPipes::read(std::chrono::microseconds wait, const Take& take) {
  while (reads_.size() < shape_.queued_reads) {
    submit(reads_, shape_.to_host, Bytes(shape_.read_bytes));
  }
  handle_events(wait);
  while (take_finished(writes_)) {
  }
  while (const auto transfer = take_finished(reads_)) {
    take(std::span(transfer->buffer).first(transfer->urb->actual_length));
  }
}

void BulkPipes::submit(Queue& queue, int endpoint, Bytes buffer) {
  Transfer& transfer = queue.emplace_back();
  transfer.urb.reset(libusb_alloc_transfer(0));
  transfer.buffer = std::move(buffer);
  int status = LIBUSB_ERROR_NO_MEM;
  if (transfer.urb) {
    libusb_fill_bulk_transfer(transfer.urb.get(), handle_, endpoint, transfer.buffer.data(),
                              static_cast<int>(transfer.buffer.size()), mark_done, &transfer.done,
                              0);
    status = libusb_submit_transfer(transfer.urb.get());
  }
  if (status == 0) {
    return;
  }
  queue.pop_back();
  if (status == LIBUSB_ERROR_NO_DEVICE) {
    throw Detached();
  }
  throw Detached("a USB transfer failed: " + error_text(status));
}

void BulkPipes::handle_events(std::chrono::microseconds wait) {
  timeval timeout{0, static_cast<suseconds_t>(wait.count())};
  libusb_handle_events_timeout_completed(context_, &timeout, nullptr);
}

void BulkPipes::await(const Queue& queue, std::chrono::milliseconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!std::ranges::all_of(queue, &Transfer::done) &&
         std::chrono::steady_clock::now() < deadline) {
    handle_events(1ms);
  }
}

void BulkPipes::cancel(Queue& queue) {
  // The latest goes first, or it could start in the place of an earlier one.
  std::for_each(queue.rbegin(), queue.rend(), [](const auto& transfer) {
    if (transfer.done == 0) {
      libusb_cancel_transfer(transfer.urb.get());
    }
  });
  await(queue, 2s);
}

std::optional<BulkPipes::Transfer> BulkPipes::take_finished(Queue& queue) {
  if (queue.empty() || queue.front().done == 0) {
    return std::nullopt;
  }
  Transfer transfer = std::move(queue.front());
  queue.pop_front();
  if (transfer.urb->status == LIBUSB_TRANSFER_NO_DEVICE) {
    throw Detached();
  }
  if (transfer.urb->status == LIBUSB_TRANSFER_STALL) {
    // A host controller restarts an endpoint's data toggle only while nothing is queued on it.
    cancel(queue);
    queue.remove_if([](const Transfer& each) { return each.done != 0; });
    libusb_clear_halt(handle_, transfer.urb->endpoint);
  }
  return transfer;
}

}  // namespace quadrille::usb
