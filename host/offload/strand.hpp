// Resumable searches. Each runs on a stack of its own, so it can wait for the card at any depth
// while others carry on.
#pragma once

#include <boost/context/fiber.hpp>
#include <exception>
#include <functional>
#include <span>

#include "quadrille/error.hpp"
#include "search/card_channel.hpp"
#include "search/control.hpp"

namespace quadrille {

/// A stopped search could wait no longer for an essential job. The card is still open.
class LateAnswer : public CardError {
 public:
  LateAnswer() : CardError("the card did not answer in time") {}
};

/// A stopped search waits for an essential job no longer than the card's answer time, and then
/// throws LateAnswer.
class Strand final : public CardChannel {
 public:
  using Body = std::function<void(Strand&)>;

  Strand(Card& card, Body body);

  /// Runs strands that share `card` to their ends, on this thread. If one throws, the search is
  /// stopped, and the exception is rethrown once all have ended.
  static void run_all(Card& card, SearchControl& control, std::span<const Body> bodies);

  // For a scheduler other than `run_all`, whose card must answer at once.

  /// Runs the body until it suspends or ends. Rethrows what it threw.
  void resume();
  void suspend() { scheduler_ = std::move(scheduler_).resume(); }
  [[nodiscard]] bool ended() const { return !self_; }

 private:
  bool await(Job& job, Need need) override;
  /// Resumes the body if it can go on.
  void advance(SearchControl& control);

  Body body_;
  Job* awaited_ = nullptr;
  Need need_ = Need::Optional;
  std::chrono::steady_clock::time_point awaited_since_;
  std::exception_ptr failure_;
  boost::context::fiber scheduler_;
  boost::context::fiber self_;
};

}  // namespace quadrille
