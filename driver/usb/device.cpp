// Describing devices, and choosing one.
#include <fmt/format.h>

#include <algorithm>

#include "boards/boards.hpp"
#include "common/text.hpp"
#include "usb/usb.hpp"

namespace quadrille::usb {
namespace {

bool is_at(const Device& device, std::string_view location) {
  const std::size_t separator = location.find_first_of(".:/");
  return separator != std::string_view::npos &&
         parse_integer<int>(location.substr(0, separator)) == device.bus &&
         parse_integer<int>(location.substr(separator + 1)) == device.address;
}

std::string listing(const std::vector<Device>& devices) {
  std::string text;
  for (const Device& device : devices) {
    text += "\n  " + device.describe();
  }
  return text;
}

void parse_setting(std::string_view setting, Selector& selector) {
  const std::string_view value = setting.substr(setting.find('=') + 1);
  if (setting.starts_with("channel=")) {
    if (value.size() != 1 || value.find_first_of("ABCDabcd") != 0) {
      throw InputError(fmt::format("the channel is {}, not A, B, C or D", quote(value)));
    }
    selector.channel = static_cast<char>(std::toupper(value[0]));
  } else if (setting.starts_with("baud=")) {
    selector.baud = parse_baud(value);
  } else {
    throw InputError(
        fmt::format("{} in a USB selector is not channel=X or baud=N", quote(setting)));
  }
}

}  // namespace

std::string Device::location() const { return fmt::format("{}.{}", bus, address); }

bool Device::high_speed() const { return own_device(vendor_id, product_id) != nullptr; }

bool Device::recognised() const {
  if (const OwnDevice* const own = own_device(vendor_id, product_id)) {
    return product == own->product;
  }
  return std::ranges::any_of(board_revisions(), [this](const BoardRevision& revision) {
    return revision.product_id == product_id && !revision.name_prefix.empty() &&
           product.starts_with(revision.name_prefix);
  });
}

std::string Device::describe() const {
  return fmt::format(
      "usb:{}  usb:{}  {:04x}:{:04x}  {}, {}{}{}", location(), port, vendor_id, product_id,
      quote(product), serial.empty() ? "no serial number" : "serial " + quote(serial),
      recognised() ? "" : "; used only if named", accessible ? "" : "; no permission");
}

void Device::require_access() const {
  if (!accessible) {
    throw CardError("no permission to open usb:" + location() +
                    ": install the udev rule 70-quadrille.rules, and plug the board in again; "
                    "over SSH, join the plugdev group too");
  }
}

CardError Device::busy() const {
  return CardError{"usb:" + location() + " is busy: close the engine or loader that is using it"};
}

Selector Selector::parse(std::string_view text) {
  Selector selector;
  for (bool first = true; !text.empty(); first = false) {
    const std::string_view part = text.substr(0, text.find(','));
    text.remove_prefix(std::min(text.size(), part.size() + 1));
    if (first && part.find('=') == std::string_view::npos) {
      selector.device = part;
    } else {
      parse_setting(part, selector);
    }
  }
  return selector;
}

Device Selector::choose(const std::vector<Device>& devices) const {
  std::vector<Device> matches;
  std::ranges::copy_if(devices, std::back_inserter(matches), [this](const Device& each) {
    return device.empty() ? each.recognised()
                          : each.serial == device || each.port == device || is_at(each, device);
  });
  if (matches.size() == 1) {
    return matches.front();
  }
  if (devices.empty()) {
    throw CardError(
        "no board was found on USB: plug in its programming port (US1 on a ULX3S), with a cable "
        "that carries data");
  }
  if (!matches.empty()) {
    throw CardError("several boards fit, so name one with --card:" + listing(matches));
  }
  if (!device.empty()) {
    throw CardError(fmt::format("no device is {}; there are:{}", quote(device), listing(devices)));
  }
  throw CardError(
      "no device is recognisably a supported board; if one of these is, name it with --card:" +
      listing(devices));
}

}  // namespace quadrille::usb
