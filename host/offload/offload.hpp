// Whether, and how, a card takes part in a search.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "jobs/card_set.hpp"

namespace quadrille {

inline bool can_search(const Card& card) { return card.identity().can(Capability::Search); }

/// What the user asks for.
struct Offload {
  enum class Mode { Auto, On, Off };
  static constexpr std::array<std::string_view, 3> kModeNames = {"auto", "on", "off"};
  static constexpr int kMostInFlight = 512;

  Mode mode = Mode::Auto;
  std::optional<int> in_flight{};  ///< the most contexts to use

  /// `name` must be one of kModeNames.
  static Mode mode_named(std::string_view name);
  [[nodiscard]] std::string_view mode_name() const { return kModeNames[static_cast<int>(mode)]; }
  /// Throws CardError if offload is on and the card cannot search.
  [[nodiscard]] bool applies_to(const Card& card) const;
  [[nodiscard]] bool applies_to_any(const CardSet& cards) const;
  /// Whether each of many positions gets a context. Emulators then join the other cards, since
  /// their contexts give the same results.
  [[nodiscard]] bool uses_contexts(const CardSet& cards) const;
};

/// For work whose result must not depend on the card.
inline constexpr Offload kSameOnEveryCard = {.mode = Offload::Mode::Off};

}  // namespace quadrille
