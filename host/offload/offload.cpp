#include "offload/offload.hpp"

#include <algorithm>

#include "quadrille/error.hpp"

namespace quadrille {
namespace {

/// A context takes some 7 ms over this many. A race allows more, since the host does not wait.
constexpr int kJobNodes = 20'000;
/// The host ends a shallower search before a link could have answered much.
constexpr int kShallowestRace = 10;
/// A cautious choice, not a tuned one. It costs time, as the host searches what is left in doubt.
constexpr Score kDoubt = 30;
/// A job that replaces less of the host's work loses more in accuracy than it saves in time.
constexpr int kShortestTrial = 500;

/// The trial lasts at least while a job crosses the link, so that the link keeps up.
OffloadPlan plan_race(const LinkPace& pace) {
  constexpr double kJobBytes = 76;
  constexpr double kHostNodesASecond = 2e6;
  const auto crossing = static_cast<int>(kHostNodesASecond * kJobBytes / pace.bytes_a_second);
  return {.shallowest = 3,
          .deepest = 13,
          .node_limit = 2 * kJobNodes,
          .host_competes = true,
          .trial_nodes = std::max(kShortestTrial, crossing),
          .doubt = kDoubt};
}

}  // namespace

Offload::Mode Offload::mode_named(std::string_view name) {
  return static_cast<Mode>(std::ranges::find(kModeNames, name) - kModeNames.begin());
}

bool Offload::applies_to(const Card& card) const {
  const bool searches = can_search(card);
  if (mode == Mode::On && !searches) {
    throw CardError("this card runs no search jobs, so offload cannot be on");
  }
  return mode == Mode::On || (mode == Mode::Auto && searches && !is_emulator(card));
}

bool Offload::sends_subtrees_to_any(const CardSet& cards) const {
  return std::ranges::any_of(cards.all(),
                             [this](const auto& card) { return sends_subtrees_to(*card); });
}

OffloadPlan plan_offload(const Offload& asked, const Card& card, const Limits& limits) {
  const auto pace = card.pace();
  // Half as many again as the contexts, so that a job is on its way whenever one ends.
  const int in_flight = asked.in_flight.value_or(3 * card.identity().all_contexts() / 2);
  const bool insists = asked.job_depth || (asked.mode == Offload::Mode::On && !limits.mate &&
                                           limits.depth < kShallowestRace);
  const int depth = asked.job_depth.value_or(Offload::kPlainJobDepth);
  OffloadPlan plan =
      pace && !insists ? plan_race(*pace) : OffloadPlan{.deepest = depth, .node_limit = kJobNodes};
  plan.in_flight = in_flight;
  if (pace) {
    plan.between_exchanges = std::max(pace->round_trip / 2, Seconds(5e-6));
  }
  return plan;
}

}  // namespace quadrille
