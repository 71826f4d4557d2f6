#include "search/control.hpp"

#include <algorithm>

#include "search/time_manager.hpp"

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
    : limits_(std::move(limits)), signals_(std::move(signals)), started_(signals_->elapsed()) {
  if (limits_.mate) {
    // The opponent's mate takes a ply more than the mover's.
    limits_.depth = std::min(limits_.depth, 2 * *limits_.mate);
  }
  if (limits_.clock) {
    const MoveTime time = plan_move_time(*limits_.clock, limits_.move_overhead);
    soft_limit_ = time.soft_limit;
    hard_limit_ = time.hard_limit;
  }
  if (limits_.movetime) {
    hard_limit_ = std::min<Seconds>(*limits_.movetime, hard_limit_.value_or(Seconds::max()));
  }
}

void SearchControl::follow(std::unique_ptr<ModelledHost> host) {
  modelled_ = std::move(host);
  modelled_start_ = modelled_->now();
  started_ = {};
}

Seconds SearchControl::clock_used() const {
  return modelled_ != nullptr ? elapsed() - pondered_ : signals_->clock_used();
}

void SearchControl::account(std::uint64_t new_nodes) {
  if (modelled_ != nullptr && signals_->pondering()) {
    pondered_ = elapsed();
  }
  const std::uint64_t total = nodes_ += new_nodes;
  const bool time_is_up =
      !signals_->pondering() && (satisfied_ || (hard_limit_ && clock_used() >= *hard_limit_));
  if (time_is_up || signals_->cancelled() || (limits_.nodes && total >= *limits_.nodes) ||
      (limits_.unwanted && limits_.unwanted())) {
    stop();
  }
}

std::uint64_t SearchControl::nodes_left(std::uint64_t most) const {
  const std::uint64_t so_far = nodes_;
  if (!limits_.nodes) {
    return most;
  }
  return std::clamp<std::uint64_t>(*limits_.nodes - std::min(*limits_.nodes, so_far), 1, most);
}

void SearchControl::satisfy() {
  satisfied_ = true;
  account(0);
}

void SearchControl::end_iteration(double scale) {
  if ((soft_limit_ && elapsed() - started_ >= scale * *soft_limit_) ||
      (limits_.soft_nodes && nodes_ >= *limits_.soft_nodes)) {
    satisfy();
  }
}

}  // namespace quadrille
