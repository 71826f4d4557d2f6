#include "cli/globals.hpp"

#include <fmt/format.h>

#include "cards/watched_card.hpp"
#include "cli/output.hpp"
#include "endgame/folder.hpp"
#include "engine/card_warnings.hpp"
#include "quadrille/error.hpp"

namespace quadrille::cli {

CardOptions Globals::card_options() const {
  CardOptions options = {.timeout_scale = timeout_scale, .warn = warn, .link = link};
  if (traces) {
    options.open_rtl = [files = traces] { return open_rtl_with_trace(files->next()); };
  }
  return options;
}

CardSet Globals::open_cards() const {
  CardSet opened = quadrille::open_cards(cards, threads, card_options());
  if (opened.size() < threads && std::ranges::count(cards, "emulator") == 0) {
    warn(fmt::format(
        "{}, so {} of {} will run",
        opened.modelled() ? "the modelled host has one thread" : "each card takes one thread",
        opened.size(), threads));
  }
  return opened;
}

CardSet Globals::open_cards_to_search() const {
  CardSet opened = open_cards();
  warn_of_weak_search(opened);
  return opened;
}

void Globals::warn_of_weak_search(const CardSet& opened) const {
  if (is_slowed_by_lean_card(offload, opened)) {
    warn(std::string(kLeanCardWarning));
  }
}

const WeightSet& Globals::load_weights() const {
  if (!loaded_weights_) {
    loaded_weights_ = quadrille::load_weights(weights.value_or("shipped"));
  }
  return *loaded_weights_;
}

Engine Globals::engine() const {
  return Engine(load_weights(), TranspositionTable::kDefaultMegabytes, offload,
                endgames ? endgame::open_tables(*endgames) : nullptr, warn);
}

SearchQueue::Settings Globals::search_settings(const Limits& limits) const {
  return {.weights = load_weights(),
          .offload = offload,
          .endgames = endgames ? endgame::open_tables(*endgames) : nullptr,
          .table_megabytes = SearchQueue::table_megabytes_for(limits),
          .warn = warn};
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
  if (tune) {
    flags.emplace_back("--tune");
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

}  // namespace quadrille::cli
