// What a user should know before searching on a card.
#pragma once

#include <algorithm>
#include <string_view>

#include "jobs/card_set.hpp"
#include "offload/offload.hpp"

namespace quadrille {

inline constexpr std::string_view kLeanCardWarning =
    "a card's image has no search, so the engine asks for every node's moves over the link, which "
    "is far slower than the emulator";

/// False if the user has turned offload off, and so expects it.
inline bool is_slowed_by_lean_card(const Offload& offload, const CardSet& cards) {
  return offload.mode == Offload::Mode::Auto &&
         std::ranges::any_of(cards.all(),
                             [](const auto& card) { return card->pace() && !can_search(*card); });
}

}  // namespace quadrille
