#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "boards/boards.hpp"
#include "protocol/wire_card.hpp"
#include "quadrille/hardware.hpp"
#include "usb/ftdi_port.hpp"
#include "usb/high_speed_port.hpp"

namespace quadrille::usb {
namespace {

/// One full frame each way shows up a rate that only short frames survive.
constexpr int kTrialWords = wire::kMaxFrameWords;
constexpr int kTrialTries = 5;
/// Below this, a full frame each way takes longer than LinkTiming allows.
constexpr double kSlowestTimedBaud = 1e6;
constexpr std::string_view kCure =
    "The board may hold another bitstream, or none: load Quadrille's with 'quadrille flash BOARD'";

struct Chip {
  int channels;
  int top_baud;
};

Chip chip_of(const Device& device) {
  switch (device.release) {
    case 0x0500: return {2, 3'000'000};   // FT2232C and D
    case 0x0700: return {2, 12'000'000};  // FT2232H
    case 0x0800: return {4, 12'000'000};  // FT4232H
    case 0x0900: return {1, 12'000'000};  // FT232H
    default: return {1, 3'000'000};
  }
}

char channel_of(const Device& device, const Selector& selector) {
  const auto revision =
      std::ranges::find(board_revisions(), device.product_id, &BoardRevision::product_id);
  const char channel =
      selector.channel.value_or(revision == board_revisions().end() ? 'A' : revision->channel);
  if (channel - 'A' >= chip_of(device).channels) {
    throw CardError(fmt::format("usb:{} has no channel {}", device.location(), channel));
  }
  return channel;
}

/// Fastest first: the rates of the boards with this chip, or else of any board.
std::vector<int> rates_of(const Device& device, const Selector& selector) {
  const int top_baud = chip_of(device).top_baud;
  if (selector.baud > top_baud) {
    throw CardError(fmt::format("usb:{} cannot go above {} baud", device.location(), top_baud));
  }
  if (selector.baud) {
    return {*selector.baud};
  }
  const bool known =
      std::ranges::count(board_revisions(), device.product_id, &BoardRevision::product_id) > 0;
  std::set<int, std::greater<>> rates;
  for (const BoardRevision& revision : board_revisions()) {
    if (revision.fast_baud != 0 && (!known || revision.product_id == device.product_id)) {
      rates.insert({revision.fast_baud, revision.slow_baud});
    }
  }
  return {rates.lower_bound(top_baud), rates.end()};
}

}  // namespace

Link::Link(const Selector& selector, Options options)
    : options_(std::move(options)), device_(selector.choose(list_devices())) {
  if (!device_.high_speed()) {
    rates_ = rates_of(device_, selector);
    auto chip =
        std::make_shared<FtdiPort>(device_, channel_of(device_, selector), options_.interrupted);
    chip_ = chip.get();
    port_ = std::move(chip);
    return;
  }
  if (selector.baud || selector.channel) {
    throw CardError(
        fmt::format("usb:{} has no UART, so it has no channel or baud rate", device_.location()));
  }
  // The port gives up before the link does, since it can name the cause.
  const Seconds patience = options_.timing.retry * options_.timing.tries / 2;
  port_ = std::make_shared<HighSpeedPort>(device_, patience, options_.interrupted);
}

std::optional<int> Link::reach() {
  if (chip_ != nullptr) {
    return find_rate();
  }
  try {
    test_echo(*port_, {options_.timing.retry, kTrialTries}, kTrialWords);
  } catch (const LinkError& error) {
    throw CardError(fmt::format("usb:{}: {}. {}", device_.location(), error.what(), kCure));
  }
  return std::nullopt;
}

int Link::find_rate() {
  std::vector<std::string> failures;
  const Seconds retry = options_.timing.retry;
  for (const int rate : rates_) {
    chip_->set_baud(rate);
    options_.timing.retry = retry * std::max(1.0, kSlowestTimedBaud / rate);
    try {
      const EchoResult trial = test_echo(*port_, {options_.timing.retry, kTrialTries}, kTrialWords);
      if (trial.faults > 0 && rate != rates_.back()) {
        throw LinkError("frames are spoilt");
      }
      if (!failures.empty() && options_.warn) {
        options_.warn(fmt::format("{}; using {} baud", fmt::join(failures, "; "), rate));
      }
      return rate;
    } catch (const LinkError& error) {
      failures.push_back(fmt::format("at {} baud, {}", rate, error.what()));
    }
  }
  throw CardError(
      fmt::format("usb:{}: {}. {}", device_.location(), fmt::join(failures, "; "), kCure));
}

EchoResult Link::echo(int words) { return test_echo(*port_, options_.timing, words); }

std::unique_ptr<Card> Link::open_card() {
  return std::make_unique<WireCard>(std::make_unique<LinkTransport>(port_, options_.timing));
}

std::unique_ptr<Card> open_card(const Selector& selector, const Options& options) {
  Link link(selector, options);
  link.reach();
  return link.open_card();
}

}  // namespace quadrille::usb

namespace quadrille {

std::unique_ptr<Card> open_usb(std::string_view selector) {
  return usb::open_card(usb::Selector::parse(selector), {});
}

}  // namespace quadrille
