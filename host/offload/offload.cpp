#include "offload/offload.hpp"

#include <algorithm>

#include "quadrille/error.hpp"

namespace quadrille {

Offload::Mode Offload::mode_named(std::string_view name) {
  return static_cast<Mode>(std::ranges::find(kModeNames, name) - kModeNames.begin());
}

bool Offload::applies_to(const Card& card) const {
  const bool searches = can_search(card);
  if (mode == Mode::On && !searches) {
    throw CardError("this card does not search, so offload cannot be on");
  }
  return mode == Mode::On || (mode == Mode::Auto && searches && !is_emulator(card));
}

bool Offload::applies_to_any(const CardSet& cards) const {
  return std::ranges::count_if(cards.all(),
                               [this](const auto& card) { return applies_to(*card); }) != 0;
}

bool Offload::uses_contexts(const CardSet& cards) const {
  return applies_to_any(cards) &&
         std::ranges::all_of(cards.all(), [](const auto& card) { return can_search(*card); });
}

}  // namespace quadrille
