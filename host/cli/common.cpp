#include "cli/common.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <utility>

#include "cards/interrupt.hpp"
#include "endgame/folder.hpp"
#include "quadrille/error.hpp"
#include "quadrille/fen.hpp"
#include "rtl/watched_rtl.hpp"

namespace quadrille::cli {

CardOptions Globals::card_options() const {
  CardOptions options = {.timeout_scale = timeout_scale, .warn = warn, .link = link};
  if (traces) {
    options.open_rtl = [files = traces] {
      return open_traced_card(files->next(), defer_interrupt());
    };
  }
  return options;
}

CardSet Globals::open_cards() const {
  CardSet opened(cards, threads, card_options());
  if (opened.size() < threads) {
    warn(fmt::format(
        "{}, so {} of {} will run",
        opened.modelled() ? "the modelled host has one thread" : "each card takes one thread",
        opened.size(), threads));
  }
  return opened;
}

Engine Globals::engine() const {
  return Engine(load_weights(weights.value_or("shipped")), TranspositionTable::kDefaultMegabytes,
                offload, endgames ? endgame::open_tables(*endgames) : nullptr);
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
  if (endgames) {
    flags.insert(flags.end(), {"--endgames", *endgames});
  }
  if (link) {
    flags.insert(flags.end(), {"--link", *link});
  }
  if (traces) {
    flags.insert(flags.end(), {"--trace", traces->first()});
  }
  if (offload.mode != defaults.offload.mode) {
    flags.insert(flags.end(), {"--offload", std::string(offload.mode_name())});
  }
  if (offload.in_flight) {
    flags.insert(flags.end(), {"--in-flight", std::to_string(*offload.in_flight)});
  }
  if (offload.job_depth) {
    flags.insert(flags.end(), {"--job-depth", std::to_string(*offload.job_depth)});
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

Json to_json(const Position& position, std::span<const FlaggedMove> moves, CastlingStyle style) {
  Json list = Json::array();
  for (const FlaggedMove move : moves) {
    list.push_back({{"uci", to_uci(position, move.move(), style)},
                    {"capture", move.capture()},
                    {"direct_check", move.direct_check()},
                    {"discovered_check", move.discovered_check()},
                    {"double_check", move.double_check()}});
  }
  return list;
}

void add_cycles(const CardSet& cards, Json& object) {
  if (const auto cycles = cards.cycles()) {
    object["cycles"] = *cycles;
    object["lanes"] = cards.lanes();
  }
  if (const auto modelled = cards.modelled()) {
    object["modelled_seconds"] = modelled->time.count();
    object["busy"] = modelled->busy_share();
  }
}

void print_cycles(const CardSet& cards) {
  const auto modelled = cards.modelled();
  if (const auto cycles = cards.cycles()) {
    fmt::print("{} clocks on {} {} ({})\n", *cycles, cards.lanes(),
               cards.lanes() == 1 ? "lane" : "lanes", modelled ? "modelled" : "simulated");
  }
  if (modelled) {
    fmt::print("{:.6f} s, with contexts {:.0f}% busy (modelled)\n", modelled->time.count(),
               100 * modelled->busy_share());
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
