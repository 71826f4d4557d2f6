#pragma once

#include <vector>

#include "quadrille/card.hpp"

namespace quadrille {

/// Sends search jobs to a card, and its weights whenever the card turns out not to hold them.
/// Calls may throw CardError.
class Dispatcher {
 public:
  /// Both must outlive this.
  Dispatcher(Card& card, const Weights& weights)
      : card_(card), weights_(weights), weights_id_(weights.id()) {}
  Dispatcher(const Dispatcher&) = delete;
  Dispatcher& operator=(const Dispatcher&) = delete;
  /// Abandons what is in flight.
  ~Dispatcher();

  /// `owner` comes back from `collect` once the job has its answer.
  void send(SearchJob& job, int owner);
  /// The job is the caller's again, and its owner will not come back.
  void withdraw(int owner);
  /// Appends to `owners`. If `wait`, it may wait a moment for the card.
  void collect(bool wait, std::vector<int>& owners);

  [[nodiscard]] int in_flight() const { return static_cast<int>(sent_.size()); }
  /// The owner of the job that was sent last. There must be one in flight.
  [[nodiscard]] int latest() const { return sent_.back().owner; }
  [[nodiscard]] std::uint64_t jobs() const { return jobs_; }

 private:
  struct Sent {
    SearchJob* job;
    int owner;
    int loads_before;
  };

  void send_again(Sent& sent);
  void abandon_weights();

  Card& card_;
  const Weights& weights_;
  std::uint32_t weights_id_;
  std::vector<Sent> sent_;  ///< the oldest first
  WeightsJobs parts_;
  int loads_ = 0;
  int fruitless_loads_ = 0;
  std::uint64_t jobs_ = 0;
};

}  // namespace quadrille
