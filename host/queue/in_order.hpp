#pragma once

#include <deque>
#include <exception>
#include <functional>
#include <optional>

#include "queue/queue.hpp"

namespace quadrille::queue {

/// A task whose result is used in its turn.
struct OrderedTask : Task {
  bool done = false;  ///< set it at the source if there is no work to do
};

/// Takes items from a source and delivers them in that order, holding a bounded number between.
template <typename Item>
class OrderedFeed final : public Feed {
 public:
  using Source = std::function<std::optional<Item>()>;
  using Sink = std::function<void(Item&)>;

  OrderedFeed(std::size_t most_held, Source source, Sink sink, std::function<bool()> has_more)
      : most_held_(most_held),
        source_(std::move(source)),
        sink_(std::move(sink)),
        has_more_(std::move(has_more)) {}

  Task* take() override {
    while (!exhausted_ && held_.size() < most_held_ &&
           (held_.empty() || !has_more_ || has_more_())) {
      if (read() && !held_.back().done) {
        return &held_.back();
      }
      deliver();
    }
    return nullptr;
  }

  void give(Task& done) override {
    static_cast<Item&>(done).done = true;
    deliver();
  }

  [[nodiscard]] bool over() const override { return exhausted_ && held_.empty(); }

  /// A failure of the source waits until the items before it are delivered.
  void rethrow() const {
    if (failure_) {
      std::rethrow_exception(failure_);
    }
  }

 private:
  bool read() {
    try {
      if (std::optional<Item> item = source_()) {
        held_.push_back(std::move(*item));
        return true;
      }
    } catch (const std::exception&) {
      failure_ = std::current_exception();
    }
    exhausted_ = true;
    return false;
  }

  void deliver() {
    for (; !held_.empty() && held_.front().done; held_.pop_front()) {
      try {
        sink_(held_.front());
      } catch (...) {
        // Another thread may come before the run has ended, and must not deliver this again.
        held_.front().done = false;
        throw;
      }
    }
  }

  std::size_t most_held_;
  Source source_;
  Sink sink_;
  std::function<bool()> has_more_;
  std::deque<Item> held_;
  bool exhausted_ = false;
  std::exception_ptr failure_;
};

/// `source` and `sink` are called one at a time, from any thread. `work` gets each Item as a Task.
/// While `has_more` is false the source might wait, so it is left alone until all is delivered.
template <typename Item>
void in_order(Queue& queue, typename OrderedFeed<Item>::Source source, const Work& work,
              typename OrderedFeed<Item>::Sink sink, std::function<bool()> has_more = {}) {
  // So that one slow task seldom leaves the other seats empty.
  constexpr std::size_t kHeldForEachSeat = 16;
  OrderedFeed<Item> feed(kHeldForEachSeat * queue.width(), std::move(source), std::move(sink),
                         std::move(has_more));
  queue.run(feed, work);
  feed.rethrow();
}

}  // namespace quadrille::queue
