#include "offload/strand.hpp"

#include <algorithm>
#include <list>

#include "os/stack_pool.hpp"

namespace quadrille {

Strand::Strand(Card& card, Body body)
    : CardChannel(card),
      body_(std::move(body)),
      self_(std::allocator_arg, StackPool(), [this](boost::context::fiber&& scheduler) {
        scheduler_ = std::move(scheduler);
        try {
          body_(*this);
        } catch (const std::exception&) {
          failure_ = std::current_exception();
        }
        return std::move(scheduler_);
      }) {}

bool Strand::await(Job& job, Need need) {
  if (!job.done) {
    awaited_ = &job;
    need_ = need;
    awaited_since_ = std::chrono::steady_clock::now();
    suspend();
    awaited_ = nullptr;
  }
  if (job.status == Status::Aborted) {
    if (need == Need::Essential) {
      throw LateAnswer();
    }
    return false;
  }
  Card::require_ok(job);
  return true;
}

void Strand::resume() {
  self_ = std::move(self_).resume();
  if (failure_) {
    std::rethrow_exception(failure_);
  }
}

void Strand::advance(SearchControl& control) {
  if (awaited_ != nullptr && !awaited_->done && control.stopped()) {
    const auto patience = card().answer_time();
    if (need_ == Need::Optional ||
        (patience && std::chrono::steady_clock::now() - awaited_since_ > *patience)) {
      card().abandon(*awaited_);
    }
  }
  if (awaited_ == nullptr || awaited_->done) {
    self_ = std::move(self_).resume();
  }
}

void Strand::run_all(Card& card, SearchControl& control, std::span<const Body> bodies) {
  std::list<Strand> strands;
  for (const Body& body : bodies) {
    strands.emplace_back(card, body);
  }
  std::exception_ptr failure;
  while (!strands.empty()) {
    for (Strand& strand : strands) {
      strand.advance(control);
      if (strand.failure_) {
        failure = failure ? failure : strand.failure_;
        control.stop();
      }
    }
    strands.remove_if([](const Strand& strand) { return !strand.self_; });
    try {
      if (!strands.empty()) {
        card.poll();
        control.account(0);
      }
    } catch (...) {
      control.stop();
      std::rethrow_exception(failure ? failure : std::current_exception());
    }
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

}  // namespace quadrille
