#include "cards/open_card.hpp"

#include <fmt/format.h>

#include "cards/timed_cards.hpp"
#include "common/text.hpp"
#include "emulation/emulation.hpp"
#include "os/interrupt.hpp"
#include "pcie/pcie.hpp"
#include "quadrille/emulator.hpp"
#include "quadrille/error.hpp"
#include "rtl/rtl_card.hpp"

namespace quadrille {
namespace {

/// Empty for a card that is not on PCIe. Throws InputError for a bad address.
std::optional<std::string> pcie_address(std::string_view name) {
  if (name != "pcie" && !name.starts_with("pcie:")) {
    return std::nullopt;
  }
  return name == "pcie" ? "" : pcie::parse_address(name.substr(5));
}

}  // namespace

bool is_hardware(std::string_view name) {
  return usb_selector(name) || serial_selector(name) || pcie_address(name);
}

std::optional<usb::Selector> usb_selector(std::string_view name) {
  if (name != "usb" && !name.starts_with("usb:")) {
    return std::nullopt;
  }
  return usb::Selector::parse(name == "usb" ? "" : name.substr(4));
}

std::optional<serial::Selector> serial_selector(std::string_view name) {
  if (name != "serial" && !name.starts_with("serial:")) {
    return std::nullopt;
  }
  return serial::Selector::parse(name == "serial" ? "" : name.substr(7));
}

Link claim_link(std::string_view name, const CardOptions& options) {
  constexpr int kTriesInGame = 6;
  LinkTiming timing;
  timing.retry *= options.timeout_scale;
  timing.tries = options.in_game ? kTriesInGame : timing.tries;
  const LinkOptions link = {timing, options.warn,
                            options.defers_signals ? &defer_interrupt() : nullptr};
  const auto serial = serial_selector(name);
  return serial ? serial::claim(*serial, link)
                : usb::claim(usb_selector(name).value_or(usb::Selector()), link);
}

void check_card_name(std::string_view name) {
  if (is_timed(name)) {
    check_timed_name(name);
  } else if (name != "emulator" && name != "rtl" && !is_hardware(name)) {
    throw InputError(
        fmt::format("unknown card {}: choose emulator, rtl, timed:BOARD, usb[:SELECTOR], "
                    "serial:PATH or pcie[:ADDRESS]",
                    quote(name)));
  }
}

std::unique_ptr<Card> open_card(std::string_view name, const CardOptions& options) {
  check_card_name(name);
  if (usb_selector(name) || serial_selector(name)) {
    return claim_link(name, options).reach_and_open();
  }
  if (const auto address = pcie_address(name)) {
    return pcie::open_card(*address, {options.timeout_scale, options.warn});
  }
  if (is_timed(name)) {
    return open_timed_cards(std::array{std::string(name)}, options.link);
  }
  if (name == "rtl") {
    return options.open_rtl ? options.open_rtl() : open_rtl_card();
  }
  return open_emulator();
}

CardSet open_cards(const std::vector<std::string>& names, int threads, const CardOptions& options) {
  std::ranges::for_each(names, check_card_name);
  check_link(names, options.link);
  if (std::ranges::any_of(names, is_timed)) {
    return CardSet(open_timed_cards(names, options.link));
  }
  CardSet cards(open_card(names.front(), options));
  for (const std::string& name : std::span(names).subspan(1)) {
    cards.add(open_card(name, options));
  }
  if (std::ranges::count(names, "emulator") != 0) {
    add_emulators(cards, threads, options.warn);
  }
  return cards;
}

}  // namespace quadrille
