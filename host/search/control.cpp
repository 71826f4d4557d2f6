#include "search/control.hpp"

#include <algorithm>

namespace quadrille {

void SearchSignals::cancel() {
  state_ = Cancelled;
  state_.notify_all();
}

void SearchSignals::ponder_hit() {
  if (pondering()) {
    clock_started_ = Clock::now();
    State expected = Pondering;
    state_.compare_exchange_strong(expected, Running);
    state_.notify_all();
  }
}

void SearchSignals::await_release(bool infinite) const {
  state_.wait(Pondering);
  if (infinite) {
    state_.wait(Running);
  }
}

SearchControl::SearchControl(Limits limits, std::shared_ptr<const SearchSignals> signals)
    : limits_(std::move(limits)), signals_(std::move(signals)) {
  if (const auto& clock = limits_.clock) {
    constexpr int kMovesPlanned = 25;
    const Seconds usable = std::max(clock->left - limits_.move_overhead, Milliseconds{});
    const int moves =
        clock->moves_to_go > 0 ? std::min(clock->moves_to_go, kMovesPlanned) : kMovesPlanned;
    const Seconds share = usable / moves + 0.75 * Seconds(clock->increment);
    hard_limit_ = std::min(3 * share, 0.85 * usable);
    // A search that takes over from a dead card gets a share of its own, within the hard limit.
    soft_limit_ = elapsed() + (moves == 1 ? *hard_limit_ : 0.6 * share);
  }
  if (limits_.movetime) {
    hard_limit_ = std::min<Seconds>(*limits_.movetime, hard_limit_.value_or(Seconds::max()));
  }
}

void SearchControl::account(std::uint64_t new_nodes) {
  const std::uint64_t total = nodes_ += new_nodes;
  const bool time_is_up = !signals_->pondering() &&
                          (satisfied_ || (hard_limit_ && signals_->clock_used() >= *hard_limit_));
  if (time_is_up || signals_->cancelled() || (limits_.nodes && total >= *limits_.nodes)) {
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

void SearchControl::end_iteration() {
  satisfied_ = soft_limit_ && elapsed() >= *soft_limit_;
  account(0);
}

}  // namespace quadrille
