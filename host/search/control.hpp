#pragma once

#include <atomic>
#include <memory>

#include "jobs/modelled_host.hpp"
#include "search/limits.hpp"

namespace quadrille {

/// What another thread can tell a search, from the moment that it is ordered.
class SearchSignals {
 public:
  using Clock = std::chrono::steady_clock;

  explicit SearchSignals(bool pondering = false) : state_(pondering ? Pondering : Running) {}

  void cancel();
  /// The move pondered on was played, so the clock starts now.
  void ponder_hit();

  [[nodiscard]] bool cancelled() const { return state_ == Cancelled; }
  [[nodiscard]] bool pondering() const { return state_ == Pondering; }
  [[nodiscard]] Seconds elapsed() const { return Clock::now() - ordered_; }
  [[nodiscard]] Seconds clock_used() const { return Clock::now() - clock_started_.load(); }

  /// Waits until a best move may be sent.
  void await_release(bool infinite) const;

 private:
  enum State { Pondering, Running, Cancelled };

  std::atomic<State> state_;
  Clock::time_point ordered_ = Clock::now();
  std::atomic<Clock::time_point> clock_started_ = ordered_;
};

/// Decides when a search ends. Every thread of the search shares it.
class SearchControl {
 public:
  explicit SearchControl(Limits limits, std::shared_ptr<const SearchSignals> signals =
                                            std::make_shared<SearchSignals>());

  [[nodiscard]] const Limits& limits() const { return limits_; }
  [[nodiscard]] Seconds elapsed() const {
    return modelled_ != nullptr ? modelled_->now() - modelled_start_ : signals_->elapsed();
  }
  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }
  [[nodiscard]] bool stopped() const { return stopped_.load(std::memory_order_relaxed); }

  /// From now on, limits count modelled time and not the wall's. Only one thread may then search.
  void follow(std::unique_ptr<ModelledHost> host);
  /// Lets modelled time go by, if that is what counts.
  void charge(ModelledHost::Work work, std::uint64_t count = 1) {
    if (modelled_ != nullptr) {
      modelled_->charge(work, count);
    }
  }

  void count_endgame_hit() { endgame_hits_.fetch_add(1, std::memory_order_relaxed); }
  [[nodiscard]] std::uint64_t endgame_hits() const { return endgame_hits_; }

  void stop() { stopped_ = true; }
  /// Adds nodes to the total, and stops the search if a limit or a signal says so.
  void account(std::uint64_t new_nodes);
  /// What the node limit leaves, from 1 to `most`.
  [[nodiscard]] std::uint64_t nodes_left(std::uint64_t most) const;
  /// Nodes that a thread may search before it must call `account` again.
  [[nodiscard]] std::uint64_t allowance() const { return nodes_left(kNodesBetweenLooks); }
  /// Stops the search. A pondering search goes on, and stops at the hit.
  void satisfy();
  /// Under a clock, the search is satisfied once it has had `scale` times its soft limit.
  void end_iteration(double scale);

 private:
  static constexpr std::uint64_t kNodesBetweenLooks = 1024;

  [[nodiscard]] Seconds clock_used() const;

  Limits limits_;
  std::shared_ptr<const SearchSignals> signals_;
  Seconds started_;  ///< after `go`; late for a search that takes over from a dead card
  std::unique_ptr<ModelledHost> modelled_;
  Seconds modelled_start_{};
  Seconds pondered_{};  ///< in modelled time
  std::optional<Seconds> soft_limit_;
  std::optional<Seconds> hard_limit_;
  std::atomic<std::uint64_t> nodes_ = 0;
  std::atomic<std::uint64_t> endgame_hits_ = 0;
  std::atomic<bool> satisfied_ = false;
  /// Read at every node, so it has a cache line to itself.
  alignas(64) std::atomic<bool> stopped_ = false;
};

}  // namespace quadrille
