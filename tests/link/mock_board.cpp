#include "link/mock_board.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <linux/usbdevice_fs.h>
#include <sys/ioctl.h>

#include <thread>
#include <utility>

namespace quadrille::testing {
namespace {

/// A copy of the client's memory that the pointer at `offset` in `data` points to.
UMockdevIoctlData* follow(UMockdevIoctlData* data, std::size_t offset, std::size_t size) {
  return umockdev_ioctl_data_resolve(data, offset, size, nullptr);
}

/// The ioctl's argument. Its parent keeps it alive, and writes changes back.
template <typename Argument>
Argument& argument_of(UMockdevIoctlClient* client) {
  UMockdevIoctlData* data = follow(umockdev_ioctl_client_get_arg(client), 0, sizeof(Argument));
  g_object_unref(data);
  return *reinterpret_cast<Argument*>(data->data);
}

}  // namespace

usbdevfs_urb& MockBoard::Urb::fields() const {
  return *reinterpret_cast<usbdevfs_urb*>(header->data);
}

void MockBoard::Urb::end(int error) {
  fields().status = -error;
  request.done = true;
}

MockBoard::MockBoard(UMockdevTestbed* testbed, std::string socket, int address,
                     std::unique_ptr<MockDevice> device)
    : testbed_(testbed),
      socket_(std::move(socket)),
      device_(std::move(device)),
      kernel_driver_(device_->description().has_kernel_driver) {
  plug_in(address);
}

std::string MockBoard::path() const { return fmt::format("/devices/usb1/1-{}", socket_); }

void MockBoard::plug_in(int address) {
  const MockDevice::Description& device = device_->description();
  const std::string node = fmt::format("bus/usb/001/{:03}", address);
  std::string description = fmt::format(
      "P: {0}\nN: {1}={2:02X}\nE: SUBSYSTEM=usb\nE: DEVTYPE=usb_device\nE: DEVNAME=/dev/{1}\n"
      "A: busnum=1\\n\nA: devnum={3}\\n\nA: speed={4}\\n\nA: bConfigurationValue=1\\n\n"
      "A: product={5}\\n\nH: descriptors={2:02X}\n",
      path(), node, fmt::join(device.descriptors, ""), address, device.megabits, device.product);
  if (device.serial) {
    description += fmt::format("A: serial={}\\n\n", *device.serial);
  }
  UMockdevIoctlBase* handler = umockdev_ioctl_base_new();
  g_signal_connect(handler, "handle-ioctl", G_CALLBACK(on_ioctl), this);
  GError* error = nullptr;
  if (umockdev_testbed_add_from_string(testbed_, description.c_str(), &error) == 0 ||
      umockdev_testbed_attach_ioctl(testbed_, ("/dev/" + node).c_str(), handler, &error) == 0) {
    throw std::runtime_error(error->message);
  }
}

gboolean MockBoard::on_ioctl(UMockdevIoctlBase* /*handler*/, UMockdevIoctlClient* client,
                             gpointer self) {
  auto* board = static_cast<MockBoard*>(self);
  std::unique_lock lock(board->mutex_);
  const int error = board->ioctl(client);
  const bool spins = std::exchange(board->last_error_, error) == EAGAIN && error == EAGAIN;
  lock.unlock();
  if (spins) {
    // A mock device always polls as ready, so a program that waits would keep a core busy.
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  umockdev_ioctl_client_complete(client, error == 0 ? 0 : -1, error);
  return TRUE;
}

int MockBoard::ioctl(UMockdevIoctlClient* client) {
  forget_dead_owner();
  const auto request = umockdev_ioctl_client_get_request(client);
  if (request == USBDEVFS_REAPURBNDELAY) {
    return reap(client);
  }
  if (unplugged_) {
    return ENODEV;
  }
  switch (request) {
    case USBDEVFS_GET_CAPABILITIES:
      argument_of<std::uint32_t>(client) =
          USBDEVFS_CAP_BULK_CONTINUATION | USBDEVFS_CAP_NO_PACKET_SIZE_LIM;
      return 0;
    case USBDEVFS_CLAIMINTERFACE: return claim(client, false);
    case USBDEVFS_DISCONNECT_CLAIM: return claim(client, true);
    case USBDEVFS_RELEASEINTERFACE:
      return owner_ == client ? (g_object_unref(std::exchange(owner_, nullptr)), 0) : EINVAL;
    case USBDEVFS_IOCTL:
      if (owner_ != nullptr) {
        return EBUSY;
      }
      kernel_driver_ = argument_of<usbdevfs_ioctl>(client).ioctl_code == USBDEVFS_CONNECT;
      return 0;
    case USBDEVFS_CLEAR_HALT: {
      const int endpoint = argument_of<int>(client);
      stalled_ = stalled_ == endpoint ? 0 : stalled_;
      device_->clear_halt(endpoint);
      return 0;
    }
    case USBDEVFS_SUBMITURB: return submit(client);
    case USBDEVFS_DISCARDURB:
      for (Urb& urb : urbs_) {
        if (!urb.request.done &&
            urb.header->client_addr ==
                *reinterpret_cast<gulong*>(umockdev_ioctl_client_get_arg(client)->data)) {
          urb.end(ENOENT);
          return 0;
        }
      }
      return EINVAL;
    default: return ENOTTY;
  }
}

/// When a program dies, Linux releases its interface, but does not bind a driver to it again.
/// umockdev misses a death in the middle of an ioctl, so a test that kills one must say so.
void MockBoard::forget_dead_owner(bool killed) {
  if (owner_ != nullptr && (killed || umockdev_ioctl_client_get_connected(owner_) == 0)) {
    urbs_.remove_if([this](const Urb& urb) { return urb.client == owner_; });
    owner_ = nullptr;
  }
}

int MockBoard::claim(UMockdevIoctlClient* client, bool detach) {
  ++requests_;
  if (owner_ != nullptr || (kernel_driver_ && !detach)) {
    return EBUSY;
  }
  kernel_driver_ = false;
  owner_ = static_cast<UMockdevIoctlClient*>(g_object_ref(client));
  return 0;
}

int MockBoard::submit(UMockdevIoctlClient* client) {
  Urb urb{client, follow(umockdev_ioctl_client_get_arg(client), 0, sizeof(usbdevfs_urb))};
  usbdevfs_urb& fields = urb.fields();
  urb.buffer = follow(urb.header, offsetof(usbdevfs_urb, buffer), fields.buffer_length);
  urb.request = {requests_, {urb.buffer->data, static_cast<std::size_t>(fields.buffer_length)}};
  fields.status = 0;
  if (fields.type == USBDEVFS_URB_TYPE_CONTROL) {
    const bool vendor = urb.request.buffer[0] == 0x40;
    urb.end(vendor && device_->control(urb.request.buffer) ? 0 : EPIPE);
    requests_ += vendor ? 1 : 0;
  } else if (owner_ != client) {
    return EBUSY;
  } else {
    ++requests_;
    writes_ += fields.endpoint < 0x80 ? 1 : 0;
  }
  urbs_.push_back(urb);
  return 0;
}

int MockBoard::reap(UMockdevIoctlClient* client) {
  const auto urb = std::ranges::find_if(
      urbs_, [&](const Urb& each) { return each.request.done && each.client == client; });
  if (urb == urbs_.end()) {
    return unplugged_ ? ENODEV : EAGAIN;
  }
  urb->fields().actual_length = static_cast<int>(urb->request.moved);
  UMockdevIoctlData* pointer = follow(umockdev_ioctl_client_get_arg(client), 0, sizeof(void*));
  umockdev_ioctl_data_set_ptr(pointer, 0, urb->header);
  for (UMockdevIoctlData* data : {pointer, urb->header, urb->buffer}) {
    g_object_unref(data);
  }
  urbs_.erase(urb);
  return 0;
}

/// Linux takes a device from its program when it is reset or unplugged.
void MockBoard::evict_owner() {
  for (Urb& urb : urbs_) {
    if (!urb.request.done) {
      urb.end(ESHUTDOWN);
    }
  }
  owner_ = nullptr;
  kernel_driver_ = device_->description().has_kernel_driver;
}

BulkRequest* MockBoard::oldest(int endpoint) {
  BulkRequest* first = nullptr;
  int queued = 0;
  for (Urb& urb : urbs_) {
    if (urb.request.done || urb.fields().endpoint != endpoint) {
      continue;
    }
    if (endpoint == stalled_) {
      urb.end(EPIPE);
    } else if (queued++ == 0) {
      first = &urb.request;
    }
  }
  most_queued_[endpoint] = std::max(most_queued_[endpoint], queued);
  return first;
}

bool MockBoard::advance() {
  std::unique_lock lock(mutex_);
  forget_dead_owner();
  device_->exchange(oldest(device_->description().to_card), oldest(device_->description().to_host));
  const bool claimed = owner_ != nullptr;
  lock.unlock();
  return device_->run(claimed);
}

nlohmann::json MockBoard::update(const nlohmann::json& changes) {
  if (changes.contains("address")) {
    const std::string sys_path = "/sys" + path();
    umockdev_testbed_uevent(testbed_, sys_path.c_str(), "remove");
    umockdev_testbed_remove_device(testbed_, sys_path.c_str());
    plug_in(changes.at("address"));
  }
  const std::lock_guard lock(mutex_);
  const MockDevice::Description& device = device_->description();
  if (changes.contains("stall")) {
    stalled_ = changes.at("stall") == "reads" ? device.to_host : device.to_card;
  }
  const bool was_unplugged = std::exchange(unplugged_, changes.value("unplugged", unplugged_));
  if (unplugged_ || changes.contains("reset")) {
    evict_owner();
  }
  if (changes.contains("reset") || (was_unplugged && !unplugged_)) {
    device_->reset_bus();
  }
  forget_dead_owner(changes.contains("killed"));
  nlohmann::json state = device_->update(changes);
  state.update({{"claimed", owner_ != nullptr},
                {"kernel_driver", kernel_driver_},
                {"requests", requests_},
                {"writes", writes_},
                {"most_reads_queued", most_queued_[device.to_host]},
                {"most_writes_queued", most_queued_[device.to_card]},
                {"stalled", stalled_ != 0}});
  return state;
}

}  // namespace quadrille::testing
