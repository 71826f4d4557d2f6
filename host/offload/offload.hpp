// Whether, and how, a card takes part in a search.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "jobs/card_set.hpp"
#include "search/limits.hpp"

namespace quadrille {

inline bool can_deepen(const Card& card) { return card.identity().can(Capability::Deepen); }
inline bool can_search(const Card& card) {
  return can_deepen(card) || card.identity().can(Capability::Search);
}

/// What the user asks for. What is left out follows the card and its link.
struct Offload {
  enum class Mode { Auto, On, Off };
  static constexpr std::array<std::string_view, 3> kModeNames = {"auto", "on", "off"};
  static constexpr int kMostInFlight = 512;
  static constexpr int kPlainJobDepth = 4;  ///< where there is no link to follow

  Mode mode = Mode::Auto;
  std::optional<int> in_flight{};
  std::optional<int> job_depth{};

  /// `name` must be one of kModeNames.
  static Mode mode_named(std::string_view name);
  [[nodiscard]] std::string_view mode_name() const { return kModeNames[static_cast<int>(mode)]; }
  /// Throws CardError if offload is on and the card cannot search.
  [[nodiscard]] bool applies_to(const Card& card) const;
  [[nodiscard]] bool deepens(const Card& card) const {
    return applies_to(card) && can_deepen(card);
  }
  /// A card that cannot deepen gets search jobs, which have no network.
  [[nodiscard]] bool sends_subtrees_to(const Card& card) const {
    return applies_to(card) && !can_deepen(card);
  }
  [[nodiscard]] bool sends_subtrees_to_any(const CardSet& cards) const;
};

/// For work whose result must not depend on the card.
inline constexpr Offload kSameOnEveryCard = {.mode = Offload::Mode::Off};

struct OffloadPlan {
  int in_flight = 1;
  int shallowest = 1;  ///< a subtree with less depth is not worth its trip, so the host searches it
  int deepest = 1;
  int node_limit = SearchJob::kMostNodes;  ///< the host splits a subtree that needs more
  /// The host never waits: it starts every subtree itself, and goes on with one whenever it would
  /// otherwise be idle. Without this, one job in flight gives the same search on every card.
  bool host_competes = false;
  int trial_nodes = 0;  ///< that it searches of a subtree first, since most end sooner
  Score doubt = 0;      ///< how far a job's score must clear the window to be believed
  Seconds between_exchanges{};
};

OffloadPlan plan_offload(const Offload& asked, const Card& card, const Limits& limits);

}  // namespace quadrille
