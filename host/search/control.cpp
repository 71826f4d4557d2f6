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

MoveTime plan_move_time(const ChessClock& clock, Seconds overhead) {
  constexpr int kMovesPlanned = 20;
  const Seconds left = clock.left;
  // The floors are for an overhead that was set far above the real one.
  const Seconds usable = std::max(left - overhead, left / 4);
  if (clock.moves_to_go == 1) {
    return {.usual = 2 * usable, .most = 0.85 * usable};
  }
  const int moves =
      clock.moves_to_go > 0 ? std::min(clock.moves_to_go, kMovesPlanned) : kMovesPlanned;
  // A game can outlast the moves planned, and every move pays the overhead.
  const Seconds share =
      std::max(left / moves + 0.75 * Seconds(clock.increment) - 2 * overhead, left / (10 * moves));
  return {.usual = 0.6 * share, .most = std::min(3 * share, 0.5 * usable)};
}

SearchControl::SearchControl(Limits limits, std::shared_ptr<const SearchSignals> signals)
    : limits_(std::move(limits)), signals_(std::move(signals)), started_(signals_->elapsed()) {
  if (limits_.mate) {
    // The opponent's mate takes a ply more than the mover's.
    limits_.depth = std::min(limits_.depth, 2 * *limits_.mate);
  }
  if (limits_.clock) {
    const MoveTime time = plan_move_time(*limits_.clock, limits_.move_overhead);
    usual_time_ = time.usual;
    hard_limit_ = time.most;
  }
  if (limits_.movetime) {
    hard_limit_ = std::min<Seconds>(*limits_.movetime, hard_limit_.value_or(Seconds::max()));
  }
}

void SearchControl::follow(ModelledTime& time) {
  time_ = &time;
  modelled_start_ = time.now();
  started_ = {};
}

Seconds SearchControl::clock_used() const {
  return time_ != nullptr ? elapsed() - pondered_ : signals_->clock_used();
}

void SearchControl::account(std::uint64_t new_nodes) {
  if (time_ != nullptr && signals_->pondering()) {
    pondered_ = elapsed();
  }
  const std::uint64_t total = nodes_ += new_nodes;
  const bool time_is_up =
      !signals_->pondering() && (satisfied_ || (hard_limit_ && clock_used() >= *hard_limit_));
  if (time_is_up || signals_->cancelled() || (limits_.nodes && total >= *limits_.nodes)) {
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

void SearchControl::end_iteration(double need) {
  if (usual_time_ && elapsed() - started_ >= need * *usual_time_) {
    satisfy();
  }
}

}  // namespace quadrille
