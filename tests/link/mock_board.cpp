#include "link/mock_board.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <linux/usbdevice_fs.h>
#include <sys/ioctl.h>

#include <cstring>
#include <utility>

#include "link/board_models.hpp"

namespace quadrille::testing {
namespace {

struct ChipFacts {
  unsigned product_id, release;
  int channels, wired_channel;
  FtdiChip::Model model;
};

ChipFacts facts_of(const nlohmann::json& spec) {
  const std::map<std::string, ChipFacts> chips = {
      {"ft231x", {0x6015, 0x1000, 1, 0, {false, 512}}},
      {"ft2232h", {0x6010, 0x0700, 2, 1, {true, 4096}}},
      {"ft4232h", {0x6011, 0x0800, 4, 2, {true, 2048}}}};
  return chips.at(spec.at("chip"));
}

std::string descriptors_in_hex(const ChipFacts& chip, unsigned packet_bytes, bool has_serial) {
  const unsigned total = 9 + 23 * chip.channels;
  std::vector<unsigned> bytes = {18,
                                 1,
                                 0,
                                 2,
                                 0,
                                 0,
                                 0,
                                 64,
                                 0x03,
                                 0x04,
                                 chip.product_id & 0xffU,
                                 chip.product_id >> 8U,
                                 0,
                                 chip.release >> 8U,
                                 1,
                                 2,
                                 has_serial ? 3U : 0U,
                                 1};
  bytes.insert(bytes.end(),
               {9, 2, total, 0, static_cast<unsigned>(chip.channels), 1, 0, 0x80, 250});
  for (unsigned channel = 0; channel < static_cast<unsigned>(chip.channels); ++channel) {
    bytes.insert(bytes.end(), {9, 4, channel, 0, 2, 0xff, 0xff, 0xff, 2});
    for (const unsigned endpoint : {0x81 + 2 * channel, 0x02 + 2 * channel}) {
      bytes.insert(bytes.end(), {7, 5, endpoint, 2, packet_bytes & 0xffU, packet_bytes >> 8U, 0});
    }
  }
  return fmt::format("{:02X}", fmt::join(bytes, ""));
}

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

MockBoard::MockBoard(UMockdevTestbed* testbed, int address, const nlohmann::json& spec)
    : chip_(facts_of(spec).model), channel_(facts_of(spec).wired_channel) {
  if (const std::string design = spec.at("design"); design != "none") {
    pins_ = board_model(design).pins;
  }
  const std::string node = fmt::format("bus/usb/001/{:03}", address);
  std::string description = fmt::format(
      "P: /devices/usb1/1-{0}\nN: {1}={2}\nE: SUBSYSTEM=usb\nE: DEVTYPE=usb_device\nE: "
      "DEVNAME=/dev/{1}\n"
      "A: busnum=1\\n\nA: devnum={0}\\n\nA: speed={3}\\n\nA: bConfigurationValue=1\\n\n"
      "A: product={4}\\n\nH: descriptors={2}\n",
      address, node,
      descriptors_in_hex(facts_of(spec), chip_.packet_bytes(), spec.contains("serial")),
      facts_of(spec).model.high_speed ? 480 : 12, spec.at("product").get<std::string>());
  if (spec.contains("serial")) {
    description += fmt::format("A: serial={}\\n\n", spec.at("serial").get<std::string>());
  }
  UMockdevIoctlBase* handler = umockdev_ioctl_base_new();
  g_signal_connect(handler, "handle-ioctl", G_CALLBACK(on_ioctl), this);
  GError* error = nullptr;
  if (umockdev_testbed_add_from_string(testbed, description.c_str(), &error) == 0 ||
      umockdev_testbed_attach_ioctl(testbed, ("/dev/" + node).c_str(), handler, &error) == 0) {
    throw std::runtime_error(error->message);
  }
}

gboolean MockBoard::on_ioctl(UMockdevIoctlBase* /*handler*/, UMockdevIoctlClient* client,
                             gpointer self) {
  auto* board = static_cast<MockBoard*>(self);
  const std::lock_guard lock(board->mutex_);
  const int error = board->ioctl(client);
  umockdev_ioctl_client_complete(client, error == 0 ? 0 : -1, error);
  return TRUE;
}

int MockBoard::ioctl(UMockdevIoctlClient* client) {
  forget_dead_owner();
  const auto request = umockdev_ioctl_client_get_request(client);
  if (request == USBDEVFS_REAPURBNDELAY) {
    return reap(client);
  }
  if (conditions_.unplugged) {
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
    case USBDEVFS_CLEAR_HALT: conditions_.stall = false; return 0;
    case USBDEVFS_SUBMITURB: return submit(client);
    case USBDEVFS_DISCARDURB:
      for (Urb& urb : urbs_) {
        if (!urb.done &&
            urb.header->client_addr ==
                *reinterpret_cast<gulong*>(umockdev_ioctl_client_get_arg(client)->data)) {
          urb.fields().status = -ENOENT;
          urb.done = true;
          return 0;
        }
      }
      return EINVAL;
    default: return ENOTTY;
  }
}

/// When a program dies, Linux releases its interface, but does not bind a driver to it again.
void MockBoard::forget_dead_owner() {
  if (owner_ != nullptr && umockdev_ioctl_client_get_connected(owner_) == 0) {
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
  Urb urb{client, follow(umockdev_ioctl_client_get_arg(client), 0, sizeof(usbdevfs_urb)), nullptr};
  usbdevfs_urb& fields = urb.fields();
  urb.buffer = follow(urb.header, offsetof(usbdevfs_urb, buffer), fields.buffer_length);
  fields.status = fields.actual_length = 0;
  if (fields.type == USBDEVFS_URB_TYPE_CONTROL) {
    const guint8* setup = urb.buffer->data;
    const bool vendor = setup[0] == 0x40;
    // The FT231X's baud request may carry no port number.
    const bool other_channel = chip_.packet_bytes() == 512 && setup[4] != channel_ + 1;
    const bool obeyed =
        vendor && (other_channel ||
                   chip_.control(setup[1], setup[2] | setup[3] << 8U, setup[4] | setup[5] << 8U));
    fields.status = obeyed ? 0 : -EPIPE;
    urb.done = true;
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
      urbs_, [&](const Urb& each) { return each.done && each.client == client; });
  if (urb == urbs_.end()) {
    return conditions_.unplugged ? ENODEV : EAGAIN;
  }
  UMockdevIoctlData* pointer = follow(umockdev_ioctl_client_get_arg(client), 0, sizeof(void*));
  umockdev_ioctl_data_set_ptr(pointer, 0, urb->header);
  for (UMockdevIoctlData* data : {pointer, urb->header, urb->buffer}) {
    g_object_unref(data);
  }
  urbs_.erase(urb);
  return 0;
}

void MockBoard::serve_urbs(Seconds now) {
  int reads_queued = 0;
  bool write_waiting = false;
  for (Urb& urb : urbs_) {
    usbdevfs_urb& fields = urb.fields();
    if (urb.done) {
      continue;
    }
    const auto rest =
        std::span(urb.buffer->data, fields.buffer_length).subspan(fields.actual_length);
    const bool reads = fields.endpoint == 0x81 + 2 * channel_;
    if (conditions_.unplugged || (reads && conditions_.stall)) {
      fields.status = conditions_.unplugged ? -ESHUTDOWN : -EPIPE;
      urb.done = true;
    } else if (fields.endpoint == 0x02 + 2 * channel_ && !write_waiting) {
      fields.actual_length += static_cast<int>(chip_.accept(rest));
      urb.done = fields.actual_length == fields.buffer_length;
      write_waiting = !urb.done;
    } else if (reads && reads_queued++ == 0 && conditions_.starve_bytes == 0) {
      if (const auto packet = chip_.next_packet(now)) {
        std::ranges::copy(*packet, rest.begin());
        fields.actual_length += static_cast<int>(packet->size());
        urb.done =
            packet->size() < chip_.packet_bytes() || fields.actual_length == fields.buffer_length;
      }
    }
  }
  most_reads_queued_ = std::max(most_reads_queued_, reads_queued);
}

void MockBoard::cross_wire() {
  pins_->baud = chip_.baud();
  for (std::optional<std::uint8_t> byte;
       pins_->to_card.size() < 2 && (byte = chip_.byte_for_wire());) {
    pins_->to_card.push_back(*byte);
  }
  for (const std::uint8_t byte : std::exchange(pins_->from_card, {})) {
    conditions_.starve_bytes -= conditions_.starve_bytes > 0 ? 1 : 0;
    const bool lost = conditions_.spoil_after >= 0 && conditions_.spoil_after-- == 0;
    const bool garbled = ++bytes_to_host_ % 100 == 0 && chip_.baud() > conditions_.top_baud;
    if (!lost && !conditions_.mute) {
      chip_.byte_from_wire(garbled ? byte ^ 0x10U : byte);
    }
  }
}

bool MockBoard::advance() {
  constexpr int kClocks = 60;
  {
    const std::lock_guard lock(mutex_);
    forget_dead_owner();
    serve_urbs(pins_ ? pins_->now() : idle_time_ += std::chrono::microseconds(100));
    if (!pins_ || owner_ == nullptr) {
      while (!pins_ && chip_.byte_for_wire()) {
      }
      return false;
    }
    cross_wire();
  }
  pins_->run(kClocks);
  return true;
}

nlohmann::json MockBoard::update(const nlohmann::json& changes) {
  const std::lock_guard lock(mutex_);
  const auto change = [&](const char* name, auto& field) { field = changes.value(name, field); };
  change("unplugged", conditions_.unplugged);
  change("mute", conditions_.mute);
  change("top_baud", conditions_.top_baud);
  change("starve_bytes", conditions_.starve_bytes);
  change("spoil_after", conditions_.spoil_after);
  change("stall", conditions_.stall);
  if (conditions_.unplugged) {
    serve_urbs({});
    owner_ = nullptr;
    kernel_driver_ = true;
  }
  forget_dead_owner();
  return {{"claimed", owner_ != nullptr},
          {"kernel_driver", kernel_driver_},
          {"requests", requests_},
          {"writes", writes_},
          {"bytes_to_host", bytes_to_host_},
          {"most_reads_queued", most_reads_queued_},
          {"latency_ms", chip_.latency_ms()},
          {"overruns", chip_.overruns()},
          {"baud", chip_.baud()},
          {"stall", conditions_.stall},
          {"spoil_after", conditions_.spoil_after}};
}

}  // namespace quadrille::testing
