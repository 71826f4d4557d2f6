// From a card's name, as `--card` takes it, to the card.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "jobs/card_set.hpp"
#include "serial/serial.hpp"
#include "usb/usb.hpp"

namespace quadrille {

struct CardOptions {
  double timeout_scale = 1;
  /// In a game, a silent card is given up within a move's time.
  bool in_game = false;
  std::function<void(const std::string&)> warn{};
  std::optional<std::string> link{};  ///< for a timed board, in place of its own
  /// Opens `rtl` in another way, such as with a trace.
  std::function<std::unique_ptr<Card>()> open_rtl{};
  /// So that a board is let go tidily. Not where the signals belong to another program.
  bool defers_signals = true;
};

/// Empty for a card that is not on USB. Throws InputError for a bad selector.
std::optional<usb::Selector> usb_selector(std::string_view name);
std::optional<serial::Selector> serial_selector(std::string_view name);
/// For a card on USB or on a serial port. Throws CardError.
Link claim_link(std::string_view name, const CardOptions& options);

/// Throws InputError for a bad selector or address.
bool is_hardware(std::string_view name);

/// Throws InputError unless `name` is a kind of card, with a valid selector if it takes one.
void check_card_name(std::string_view name);

/// Throws InputError or CardError.
std::unique_ptr<Card> open_card(std::string_view name, const CardOptions& options = {});

/// One card for each name. If one is the emulator, more emulators make the number up to `threads`,
/// or to as many as fit, with a warning. Timed cards share a host, and so count as one.
CardSet open_cards(const std::vector<std::string>& names, int threads,
                   const CardOptions& options = {});

}  // namespace quadrille
