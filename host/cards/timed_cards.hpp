// The names of cards that live in modelled time: `timed:BOARD`, `timed:BOARD:rtl` and `timed:host`.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "quadrille/card.hpp"

namespace quadrille {

inline constexpr std::string_view kHostAlone = "timed:host";

inline bool is_timed(std::string_view name) {
  return name == "timed" || name.starts_with("timed:");
}

/// Each throws InputError, with the names to choose from.
void check_timed_name(std::string_view name);
std::vector<std::string_view> link_names();
void check_link_name(std::string_view name);
/// Throws InputError if there is a link, unless it is known and every card is a timed board.
void check_link(std::span<const std::string> names, const std::optional<std::string>& link);

/// One card that stands for all, since they share a host. `link` replaces each board's own.
/// Throws InputError or CardError.
std::unique_ptr<Card> open_timed_cards(std::span<const std::string> names,
                                       const std::optional<std::string>& link);

}  // namespace quadrille
