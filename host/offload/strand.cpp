#include "offload/strand.hpp"

#include <algorithm>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <list>
#include <vector>

namespace quadrille {
namespace {

/// Keeps a thread's stacks for its next search, as mapping one costs more than a short search.
class StackPool {
 public:
  using Stack = boost::context::stack_context;

  static Stack allocate() {
    std::vector<Stack>& stacks = spare().stacks;
    if (stacks.empty()) {
      return Mapper(kStackBytes).allocate();
    }
    const Stack stack = stacks.back();
    stacks.pop_back();
    return stack;
  }
  static void deallocate(const Stack& stack) { spare().stacks.push_back(stack); }

 private:
  using Mapper = boost::context::protected_fixedsize_stack;
  static constexpr std::size_t kStackBytes = 1U << 21U;

  struct Spare {
    std::vector<Stack> stacks;

    ~Spare() {
      for (Stack& stack : stacks) {
        Mapper().deallocate(stack);
      }
    }
  };

  static Spare& spare() {
    thread_local Spare spare;
    return spare;
  }
};

}  // namespace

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
