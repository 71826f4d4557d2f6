#pragma once

#include "quadrille/card.hpp"
#include "quadrille/error.hpp"
#include "search/control.hpp"

namespace quadrille {

/// A stopped search could wait no longer for an essential job. The card is still open.
class LateAnswer : public CardError {
 public:
  LateAnswer() : CardError("the card did not answer in time") {}
};

/// How a search gets its moves from a card, and watches its limits while it waits.
class CardChannel {
 public:
  /// A stopped search abandons an optional job. It waits for an essential one no longer than the
  /// card's answer time, and then throws LateAnswer.
  enum class Need { Optional, Essential };

  CardChannel(Card& card, SearchControl& control) : card_(card), control_(control) {}

  /// Returns once the job is done. False if it was abandoned. Throws CardError.
  bool run(GenerateJob& job, Need need = Need::Optional) {
    card_.submit(job);
    if (!job.done || job.status != Status::Ok) [[unlikely]] {
      return await(job, need);
    }
    return true;
  }

 private:
  bool await(Job& job, Need need);

  Card& card_;
  SearchControl& control_;
};

}  // namespace quadrille
