#include "offload/crew.hpp"

#include <algorithm>
#include <stdexcept>

namespace quadrille {
namespace {

using Work = ModelledHost::Work;

/// How sure it is that the fork's next move must be searched; 0 if it is too soon to start it.
int promise(const Fork& fork) {
  const Node& node = fork.node;
  if (node.moves_scored == 0) {
    return node.type == NodeType::All && node.eager ? 1 : 0;
  }
  return node.type == NodeType::Cut && node.moves_scored == 1 ? 2 : 3;
}

}  // namespace

Crew::Crew(Card& card, Card& generator, const OffloadPlan& plan, const Weights& weights,
           SearchControl& control, Strand::Body help)
    : plan_(plan),
      control_(control),
      help_(std::move(help)),
      generator_(generator),
      dispatcher_(card, weights) {}

void Crew::run(Strand::Body lead) {
  hire(std::move(lead));
  make_ready(0);
  while (!hands_.front().strand->ended()) {
    try {
      take_turn();
    } catch (const CardError& error) {
      fail(error);
    }
  }
  for (const int index : std::exchange(idle_, {})) {
    resume(index);
  }
  if (failure_) {
    std::rethrow_exception(failure_);
  }
}

void Crew::fail(const CardError& error) {
  failure_ = failure_ ? failure_ : std::make_exception_ptr(error);
  control_.stop();
}

void Crew::hire(Strand::Body body) {
  hands_.emplace_back().strand.emplace(generator_, std::move(body));
  control_.charge(Work::NewStrand);
}

void Crew::take_turn() {
  control_.account(0);
  if (control_.stopped()) {
    for (int index = 0; index < std::ssize(hands_); ++index) {
      if (hands_[index].state == State::AwaitsJob) {
        make_ready(index);
      }
    }
  } else if (control_.elapsed() >= next_exchange_) {
    collect(false);
  }
  if (!ready_.empty() || start_helper()) {
    const int index = ready_.back();
    ready_.pop_back();
    resume(index);
  } else if (plan_.host_competes) {
    // The latest job has the longest still to go.
    make_ready(dispatcher_.latest());
  } else {
    collect(true);
  }
}

void Crew::resume(int index) {
  running_ = index;
  control_.charge(Work::StrandSwitch);
  hands_[index].strand->resume();
}

void Crew::wait(State state) {
  Hand& hand = hands_[running_];
  hand.state = state;
  hand.strand->suspend();
}

void Crew::make_ready(int index) {
  hands_[index].state = State::Ready;
  ready_.push_back(index);
}

void Crew::give_way() {
  if (control_.elapsed() < next_exchange_ || dispatcher_.in_flight() == 0) {
    return;
  }
  const Hand& hand = hands_[running_];
  if (hand.job != nullptr && !hand.strand->interrupted()) {
    wait(State::AwaitsJob);
  } else {
    make_ready(running_);
    wait(State::Ready);
  }
}

void Crew::collect(bool wait) {
  answered_.clear();
  dispatcher_.collect(wait, answered_);
  next_exchange_ = control_.elapsed() + plan_.between_exchanges;
  // The last to be made ready runs first.
  std::ranges::reverse(answered_);
  for (const int index : answered_) {
    hands_[index].answered = true;
    interrupt(index);
  }
}

void Crew::send(SearchJob& job) {
  Hand& hand = hands_[running_];
  hand.answered = false;
  control_.charge(Work::Job);
  try {
    dispatcher_.send(job, running_);
  } catch (const CardError& error) {
    fail(error);
    return;
  }
  hand.job = &job;
  wait(State::AwaitsJob);
}

bool Crew::end_job() {
  Hand& hand = hands_[running_];
  const SearchJob* const job = std::exchange(hand.job, nullptr);
  if (hand.answered) {
    card_nodes_ += job->nodes;
    control_.account(job->nodes);
  } else if (job != nullptr) {
    try {
      dispatcher_.withdraw(running_);
    } catch (const CardError& error) {
      fail(error);
    }
  }
  leave(hand.fork);
  return hand.answered;
}

Fork* Crew::best_fork() const {
  Fork* best = nullptr;
  int most = 0;
  for (Fork* fork : forks_) {
    if (const int sureness = promise(*fork); sureness > 0 && sureness >= most) {
      best = fork;
      most = sureness;
    }
  }
  return best;
}

bool Crew::start_helper() {
  Fork* const fork = has_room() && !control_.stopped() ? best_fork() : nullptr;
  // A strand that waits for its helpers has no job out, so there must be more strands than jobs.
  if (fork == nullptr || (idle_.empty() && std::ssize(hands_) > 2L * plan_.in_flight)) {
    return false;
  }
  if (idle_.empty()) {
    hire(help_);
    resume(static_cast<int>(hands_.size()) - 1);
  }
  const int index = idle_.back();
  idle_.pop_back();
  hands_[index].fork = fork;
  fork->helpers.push_back(index);
  make_ready(index);
  control_.charge(Work::Fork);
  return true;
}

void Crew::share(Fork& fork) {
  fork.owner = running_;
  fork.outer = std::exchange(hands_[running_].fork, &fork);
  forks_.push_back(&fork);
  work(fork, fork.source);
  while (!fork.helpers.empty()) {
    wait(State::AwaitsHelpers);
  }
  leave(fork.outer);
  const Node& node = fork.node;
  if (node.moves_scored < node.moves_tried && node.best < node.window.beta &&
      !hands_[running_].strand->interrupted() && !control_.stopped()) {
    throw std::logic_error("a helper dropped a move that was not stale");
  }
}

Fork* Crew::next_fork() {
  idle_.push_back(running_);
  wait(State::Idle);
  return hands_[running_].fork;
}

void Crew::help(Fork& fork, Searcher& searcher) {
  work(fork, searcher);
  std::erase(fork.helpers, running_);
  const Hand& owner = hands_[fork.owner];
  if (fork.helpers.empty() && owner.state == State::AwaitsHelpers && owner.fork == &fork) {
    make_ready(fork.owner);
  }
  leave(nullptr);
}

void Crew::work(Fork& fork, Searcher& searcher) {
  while (!fork.exhausted && fork.step(searcher)) {
  }
  if (!std::exchange(fork.exhausted, true)) {
    forks_.erase(std::ranges::find(forks_, &fork));
  }
  if (fork.node.best >= fork.node.window.beta) {
    cut(fork);
  }
}

/// Every strand below is interrupted at once. One that heard later could take a node that its
/// helpers had dropped for a finished one.
void Crew::cut(Fork& fork) {
  if (std::exchange(fork.cut, true) || fork.helpers.empty()) {
    return;
  }
  for (int index = 0; index < std::ssize(hands_); ++index) {
    for (const Fork* above = hands_[index].fork; above != nullptr; above = above->outer) {
      if (above == &fork) {
        interrupt(index);
      }
    }
  }
}

void Crew::interrupt(int index) {
  Hand& hand = hands_[index];
  hand.strand->set_interrupted(true);
  if (hand.state != State::Ready) {
    make_ready(index);
  }
}

void Crew::leave(Fork* outer) {
  Hand& hand = hands_[running_];
  hand.fork = outer;
  bool stale = false;
  for (const Fork* fork = outer; fork != nullptr && hand.strand->interrupted();
       fork = fork->outer) {
    stale = stale || fork->cut;
  }
  hand.strand->set_interrupted(stale);
}

}  // namespace quadrille
