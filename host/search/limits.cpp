#include "search/limits.hpp"

#include <algorithm>

namespace quadrille {

SearchControl::SearchControl(Limits limits) : limits_(std::move(limits)) {
  if (const auto& clock = limits_.clock) {
    constexpr int kMovesPlanned = 25;
    const Seconds usable = std::max(clock->left - limits_.move_overhead, Milliseconds{});
    const int moves =
        clock->moves_to_go > 0 ? std::min(clock->moves_to_go, kMovesPlanned) : kMovesPlanned;
    const Seconds share = usable / moves + 0.75 * Seconds(clock->increment);
    hard_limit_ = std::min(3 * share, 0.85 * usable);
    soft_limit_ = moves == 1 ? *hard_limit_ : 0.6 * share;
  }
  if (limits_.movetime) {
    hard_limit_ = std::min<Seconds>(*limits_.movetime, hard_limit_.value_or(Seconds::max()));
  }
}

void SearchControl::account(std::uint64_t new_nodes) {
  const std::uint64_t total = nodes_ += new_nodes;
  if ((limits_.nodes && total >= *limits_.nodes) || (hard_limit_ && elapsed() >= *hard_limit_)) {
    stop();
  }
}

std::uint64_t SearchControl::allowance() const {
  constexpr std::uint64_t kNodesBetweenLooks = 1024;
  const std::uint64_t so_far = nodes_;
  if (!limits_.nodes) {
    return kNodesBetweenLooks;
  }
  return std::clamp<std::uint64_t>(*limits_.nodes - std::min(*limits_.nodes, so_far), 1,
                                   kNodesBetweenLooks);
}

}  // namespace quadrille
