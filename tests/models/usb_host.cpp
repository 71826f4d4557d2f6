#include "models/usb_host.hpp"

#include <algorithm>
#include <utility>

#include "quadrille/wire_format.hpp"

namespace quadrille::testing {

enum class UsbHost::Pid : std::uint8_t {
  Out = 0xe1,
  In = 0x69,
  Start = 0xa5,
  Setup = 0x2d,
  Ping = 0xb4,
  Data0 = 0xc3,
  Data1 = 0x4b,
  Ack = 0xd2,
  Nak = 0x5a,
  Stall = 0x1e
};

namespace {

using wire::usb::kEndpoint;
using wire::usb::kPacketBytes;
using Line = UlpiPhy::Line;

constexpr int kClocksAMillisecond = 60'000;
/// The 88 bits that a host leaves before its next packet.
constexpr int kGapClocks = 11;
constexpr std::size_t kControlPacketBytes = 64;

enum Request : unsigned { ClearFeature = 1, SetAddress = 5, GetDescriptor, SetConfiguration = 9 };
enum Descriptor : unsigned { Device = 1, Configuration, Text };

/// USB's CRCs go low bit first, and start and end inverted.
template <unsigned Polynomial, unsigned Ones>
struct Crc {
  void add(unsigned value, unsigned bits) {
    for (unsigned bit = 0; bit < bits; ++bit) {
      state = state >> 1U ^ (((state ^ value >> bit) & 1U) != 0 ? Polynomial : 0);
    }
  }
  [[nodiscard]] unsigned value() const { return state ^ Ones; }
  unsigned state = Ones;
};

Bytes little_endian(unsigned value) {
  return {static_cast<std::uint8_t>(value), static_cast<std::uint8_t>(value >> 8U)};
}

Bytes with_crc(std::span<const std::uint8_t> payload) {
  Crc<0xa001, 0xffff> crc;
  for (const std::uint8_t byte : payload) {
    crc.add(byte, 8);
  }
  Bytes bytes = little_endian(crc.value());
  bytes.insert(bytes.begin(), payload.begin(), payload.end());
  return bytes;
}

bool strikes(int& faults_left) {
  const bool due = faults_left > 0;
  faults_left -= due ? 1 : 0;
  return due;
}

}  // namespace

void UsbHost::reset() {
  const auto await = [this](auto condition, int milliseconds, const char* failure) {
    int clocks = 0;
    for (; !condition(); ++clocks) {
      if (clocks == milliseconds * kClocksAMillisecond) {
        throw Violation(failure);
      }
      phy.idle(1);
    }
    return clocks;
  };
  // Only LUNA has work to do, and the card's clock is the dear one to simulate.
  const double card_hz = std::exchange(phy.card_hz, 0);
  await([&] { return phy.pulls_up() || phy.at_high_speed(); }, 100, "no device attached");
  phy.show(Line::Se0);
  await([&] { return phy.chirps(); }, 6, "the device did not chirp");
  if (await([&] { return !phy.chirps(); }, 7, "the chirp did not end") < kClocksAMillisecond) {
    throw Violation("the chirp was too short");
  }
  for (int chirp = 0; chirp < 8; ++chirp) {
    if (chirp < 6 && phy.at_high_speed()) {
      throw Violation("the device did not wait for three pairs of chirps");
    }
    phy.show(chirp % 2 == 0 ? Line::K : Line::J);
    phy.idle(kClocksAMillisecond / 20);
  }
  phy.show(Line::Se0);
  await([&] { return phy.at_high_speed(); }, 1, "the device stayed at full speed");
  phy.card_hz = card_hz;
  address_ = 0;
  next_microframe_ = phy.clocks();
  write_toggle_ = read_toggle_ = must_ping_ = false;
}

UsbHost::Description UsbHost::start() {
  reset();
  descriptor(Device, 0, kControlPacketBytes);
  constexpr unsigned kAddress = 77;
  control(0, SetAddress, kAddress).value();
  address_ = kAddress;
  const Bytes device = descriptor(Device, 0, 18);
  const Bytes head = descriptor(Configuration, 0, 9);
  Bytes all = descriptor(Configuration, 0, head.at(2) | head.at(3) << 8U);
  all.insert(all.begin(), device.begin(), device.end());
  descriptor(Text, 0, 255);
  Description description = {all, text(device.at(15)), text(device.at(16))};
  configure();
  return description;
}

void UsbHost::configure() {
  control(0, SetConfiguration, 1).value();
  write_toggle_ = read_toggle_ = false;
}

void UsbHost::clear_halt(int endpoint) {
  control(2, ClearFeature, 0, endpoint).value();
  (endpoint == kEndpoint ? write_toggle_ : read_toggle_) = false;
}

Bytes UsbHost::descriptor(unsigned kind, unsigned index, unsigned length) {
  return control(0x80, GetDescriptor, kind << 8U | index, 0, length).value();
}

std::string UsbHost::text(unsigned index) {
  const Bytes utf16 = descriptor(Text, index, 255);
  std::string ascii;
  for (std::size_t at = 2; at < utf16.size(); at += 2) {
    ascii += static_cast<char>(utf16[at]);
  }
  return ascii;
}

std::optional<Bytes> UsbHost::control(unsigned type, unsigned request, unsigned value,
                                      unsigned index, unsigned length) {
  Bytes setup;
  for (const unsigned field : {type | request << 8U, value, index, length}) {
    std::ranges::copy(little_endian(field), std::back_inserter(setup));
  }
  if (put(Pid::Setup, 0, false, setup) != Pid::Ack) {
    throw Violation("a setup packet was refused");
  }
  Bytes data;
  for (bool toggle = true, more = true; more; toggle = !toggle) {
    const auto [pid, payload] = get(0);
    if (pid == Pid::Stall) {
      return std::nullopt;
    }
    if (pid != (toggle ? Pid::Data1 : Pid::Data0) || data.size() + payload.size() > length) {
      throw Violation("a control transfer's answer is out of order or too long");
    }
    send(Pid::Ack);
    data.insert(data.end(), payload.begin(), payload.end());
    more = payload.size() == kControlPacketBytes && data.size() < length;
  }
  if (length > 0 && put(Pid::Out, 0, true, {}) != Pid::Ack) {
    throw Violation("a control transfer's status was refused");
  }
  return data;
}

void UsbHost::write(Transfer& transfer) {
  if (must_ping_) {
    make_room(0);
    token(Pid::Ping, address_ | unsigned{kEndpoint} << 7U);
    ++counts.pings;
    must_ping_ = handshake() != Pid::Ack;
    return;
  }
  const auto packet =
      std::span(transfer.bytes)
          .subspan(transfer.moved,
                   std::min<std::size_t>(kPacketBytes, transfer.bytes.size() - transfer.moved));
  const auto answer = put(Pid::Out, kEndpoint, write_toggle_, packet);
  if (answer == Pid::Ack) {
    write_toggle_ = !write_toggle_;
    transfer.moved += packet.size();
    transfer.done = transfer.moved == transfer.bytes.size();
  } else {
    ++(answer == Pid::Nak ? counts.write_naks : counts.repeats_to_card);
    must_ping_ = true;
  }
}

void UsbHost::read(Transfer& transfer) {
  const auto [pid, payload] = get(kEndpoint);
  if (pid == Pid::Nak) {
    ++counts.read_naks;
    return;
  }
  if (pid == Pid::Stall || payload.size() > kPacketBytes ||
      payload.size() > transfer.bytes.size() - transfer.moved) {
    throw Violation("the bulk endpoint stalled or babbled");
  }
  if (!strikes(faults.host_handshakes)) {
    send(Pid::Ack);
  }
  if ((pid == Pid::Data1) != read_toggle_) {
    ++counts.repeats_to_host;
    return;
  }
  read_toggle_ = !read_toggle_;
  counts.empty_packets += payload.empty() ? 1 : 0;
  std::ranges::copy(payload, std::span(transfer.bytes).subspan(transfer.moved).begin());
  transfer.moved += payload.size();
  transfer.done = payload.size() < kPacketBytes || transfer.moved == transfer.bytes.size();
}

void UsbHost::idle() {
  make_room(0);
  phy.idle(4 * kGapClocks);
}

void UsbHost::make_room(std::size_t payload_bytes) {
  // A token, a handshake or its timeout, the gaps, and the quiet end of a microframe.
  constexpr std::size_t kOverheadClocks = 200;
  if (phy.clocks() + kOverheadClocks + payload_bytes * 7 / 6 > next_microframe_) {
    phy.idle(static_cast<int>(std::max(next_microframe_, phy.clocks()) - phy.clocks()));
    next_microframe_ += kMicroframeClocks;
    token(Pid::Start, microframes_++ / 8 % 2048);
  }
}

void UsbHost::send(Pid pid, Bytes rest) {
  rest.insert(rest.begin(), static_cast<std::uint8_t>(pid));
  phy.idle(kGapClocks);
  phy.send(rest);
}

void UsbHost::token(Pid pid, unsigned field) {
  Crc<0x14, 0x1f> crc;
  crc.add(field, 11);
  send(pid, little_endian(field | crc.value() << 11U));
}

std::optional<UsbHost::Pid> UsbHost::handshake() {
  const auto packet = phy.receive();
  if (packet && packet->size() != 1) {
    throw Violation("data came in place of a handshake");
  }
  return packet && !strikes(faults.card_handshakes) ? std::optional(Pid{packet->front()})
                                                    : std::nullopt;
}

std::optional<UsbHost::Pid> UsbHost::put(Pid kind, int endpoint, bool toggle,
                                         std::span<const std::uint8_t> bytes) {
  make_room(bytes.size());
  token(kind, address_ | static_cast<unsigned>(endpoint) << 7U);
  Bytes packet = with_crc(bytes);
  packet[packet.size() / 2] ^= strikes(faults.packets_to_card) ? 0x10U : 0U;
  send(toggle ? Pid::Data1 : Pid::Data0, packet);
  return handshake();
}

std::pair<UsbHost::Pid, Bytes> UsbHost::get(int endpoint) {
  make_room(kPacketBytes);
  token(Pid::In, address_ | static_cast<unsigned>(endpoint) << 7U);
  const auto packet = phy.receive();
  if (!packet) {
    throw Violation("the device ignored a read");
  }
  const Pid pid{packet->front()};
  if (pid == Pid::Nak || pid == Pid::Stall) {
    return {pid, {}};
  }
  const auto rest = std::span(*packet).subspan(1);
  if ((pid != Pid::Data0 && pid != Pid::Data1) || rest.size() < 2 ||
      !std::ranges::equal(with_crc(rest.first(rest.size() - 2)), rest)) {
    throw Violation("a packet from the device is corrupt");
  }
  return {pid, {rest.begin(), rest.end() - 2}};
}

}  // namespace quadrille::testing
