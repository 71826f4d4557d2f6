#include "models/ftdi_chip.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace quadrille::testing {
namespace {

enum Request {
  Reset = 0,
  ModemControl = 1,
  FlowControl = 2,
  Baud = 3,
  Format = 4,
  Latency = 9,
  BitMode = 11
};

}  // namespace

bool FtdiChip::control(unsigned request, unsigned value, unsigned index) {
  switch (request) {
    case Reset:
      if (value != 2) {
        to_wire_.clear();
      }
      if (value != 1) {
        to_host_.clear();
      }
      flow_control_ = flow_control_ && value != 0;
      return true;
    case ModemControl: return true;
    case FlowControl: flow_control_ = index >> 8U != 0; return true;
    case Baud: set_divisor(value, index); return true;
    case Format: format_8n1_ = value == 8; return true;
    case Latency: latency_ms_ = value; return true;
    case BitMode: uart_ = value >> 8U == 0; return true;
    default: return false;
  }
}

void FtdiChip::set_divisor(unsigned value, unsigned index) {
  constexpr std::array<double, 8> kEighthsByCode = {0, 4, 2, 1, 3, 5, 6, 7};
  const unsigned high = model_.high_speed ? index >> 8U : 0;
  const unsigned code = value | (high & 1U) << 16U;
  double divisor = (code & 0x3fffU) + kEighthsByCode[code >> 14U] / 8;
  if (code < 2) {
    divisor = code == 0 ? 1 : 1.5;
  }
  baud_ = ((high & 2U) != 0 ? 12e6 : 3e6) / divisor;
}

std::size_t FtdiChip::accept(std::span<const std::uint8_t> bytes) {
  const auto taken = bytes.first(std::min(bytes.size(), model_.buffer_bytes - to_wire_.size()));
  to_wire_.insert(to_wire_.end(), taken.begin(), taken.end());
  return taken.size();
}

std::optional<Bytes> FtdiChip::next_packet(Seconds now) {
  constexpr std::uint8_t kIdle = 0x60;
  constexpr std::uint8_t kOverrun = 0x02;
  const std::size_t room = packet_bytes() - 2;
  if (to_host_.size() < room && now - last_packet_ < std::chrono::milliseconds(latency_ms_)) {
    return std::nullopt;
  }
  last_packet_ = now;
  Bytes packet = {
      0x01, static_cast<std::uint8_t>(kIdle | (std::exchange(overrun_, false) ? kOverrun : 0))};
  const auto end = to_host_.begin() + static_cast<std::ptrdiff_t>(std::min(room, to_host_.size()));
  std::copy(to_host_.begin(), end, std::back_inserter(packet));
  to_host_.erase(to_host_.begin(), end);
  return packet;
}

std::optional<std::uint8_t> FtdiChip::byte_for_wire() {
  if (to_wire_.empty() || baud() == 0) {
    return std::nullopt;
  }
  const std::uint8_t byte = to_wire_.front();
  to_wire_.pop_front();
  return byte;
}

void FtdiChip::byte_from_wire(std::uint8_t byte) {
  if (to_host_.size() < model_.buffer_bytes) {
    to_host_.push_back(byte);
  } else {
    overrun_ = true;
    ++overruns_;
  }
}

}  // namespace quadrille::testing
