#include "cli/common.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <utility>

#include "quadrille/error.hpp"
#include "quadrille/fen.hpp"

namespace quadrille::cli {

CardOptions Globals::card_options() const { return {.timeout_scale = timeout_scale, .warn = warn}; }

CardSet Globals::open_cards() const {
  CardSet opened(cards, threads, card_options());
  if (opened.size() < threads) {
    warn(fmt::format("each card takes one thread, so {} of {} will run", opened.size(), threads));
  }
  return opened;
}

CommandLine Globals::engine_flags() const {
  const Globals defaults;
  CommandLine flags;
  if (cards != defaults.cards) {
    for (const std::string& card : cards) {
      flags.insert(flags.end(), {"--card", card});
    }
  }
  if (threads != defaults.threads) {
    flags.insert(flags.end(), {"--threads", std::to_string(threads)});
  }
  if (timeout_scale != defaults.timeout_scale) {
    flags.insert(flags.end(), {"--timeout-scale", fmt::to_string(timeout_scale)});
  }
  if (weights) {
    flags.insert(flags.end(), {"--weights", *weights});
  }
  return flags;
}

Position Globals::position() const {
  if (!fen) {
    return {};
  }
  const ParsedFen parsed = parse_fen(*fen, letters());
  std::ranges::for_each(parsed.warnings, warn);
  return parsed.position;
}

void Globals::refuse_fen(std::string_view command) const {
  if (fen) {
    throw InputError(fmt::format("--fen does not apply to {}", command));
  }
}

CLI::Validator whole_number(std::uint64_t least, std::uint64_t most) {
  const std::string range = most == INT64_MAX ? fmt::format("from {} up", least)
                                              : fmt::format("from {} to {}", least, most);
  const auto check = [=](std::string& text) {
    const auto value = parse_integer<std::uint64_t>(text);
    if (!value || *value < least || *value > most) {
      return fmt::format("{} is not a whole number {}", quote(text), range);
    }
    text = std::to_string(*value);
    return std::string();
  };
  return {check, range};
}

void warn(const std::string& message) { fmt::print(stderr, "quadrille: warning: {}\n", message); }

void print_json(const Json& object) {
  fmt::print("{}\n", object.dump(-1, ' ', false, Json::error_handler_t::replace));
}

void add_cycles(const CardSet& cards, Json& object) {
  if (const auto cycles = cards.cycles()) {
    object["cycles"] = *cycles;
    object["lanes"] = cards.lanes();
  }
}

void print_cycles(const CardSet& cards) {
  if (const auto cycles = cards.cycles()) {
    fmt::print("{} clocks on {} {} (simulated)\n", *cycles, cards.lanes(),
               cards.lanes() == 1 ? "lane" : "lanes");
  }
}

void ProgressLine::show(double share, const std::string& detail) {
  constexpr double kSecondsBetweenUpdates = 0.25;
  static const bool terminal = isatty(STDERR_FILENO) != 0;
  if (terminal && since_shown_.seconds() >= kSecondsBetweenUpdates) {
    fmt::print(stderr, "\r{} {:.0f}% {}\x1b[K", label_, 100 * share, detail);
    since_shown_ = {};
    visible_ = true;
  }
}

void ProgressLine::wipe() {
  if (std::exchange(visible_, false)) {
    std::fputs("\r\x1b[K", stderr);
  }
}

}  // namespace quadrille::cli
