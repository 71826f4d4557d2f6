#pragma once

#include "quadrille/card.hpp"

namespace quadrille {

/// How a search runs a job on its card. What happens while it waits is the scheduler's affair.
class CardChannel {
 public:
  /// A stopped search abandons an optional job, but waits for an essential one.
  enum class Need { Optional, Essential };

  explicit CardChannel(Card& card) : card_(card) {}
  CardChannel(const CardChannel&) = delete;
  CardChannel& operator=(const CardChannel&) = delete;
  virtual ~CardChannel() = default;

  /// Returns once the job is done. False if it was abandoned. Throws CardError.
  template <typename SomeJob>
  bool run(SomeJob& job, Need need = Need::Optional) {
    card_.submit(job);
    if (!job.done || job.status != Status::Ok) [[unlikely]] {
      return await(job, need);
    }
    return true;
  }

  /// An interrupted search drops the work in hand, as if it had been stopped.
  [[nodiscard]] bool interrupted() const { return interrupted_; }
  void set_interrupted(bool interrupted) { interrupted_ = interrupted; }

 protected:
  [[nodiscard]] Card& card() const { return card_; }

 private:
  virtual bool await(Job& job, Need need) = 0;

  Card& card_;
  bool interrupted_ = false;
};

}  // namespace quadrille
