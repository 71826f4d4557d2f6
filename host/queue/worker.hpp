#pragma once

#include <atomic>
#include <boost/context/fiber.hpp>
#include <exception>
#include <functional>
#include <span>
#include <stdexcept>
#include <vector>

#include "queue/feed.hpp"
#include "queue/seats.hpp"

namespace quadrille::queue {

/// Unwinds a task that is no longer wanted. A queue that is interrupted throws it too.
class Stopped : public std::runtime_error {
 public:
  Stopped() : std::runtime_error("interrupted") {}
};

class Worker;
using Work = std::function<void(Task&, Worker&)>;

/// Runs one task at a time, on a fiber. So a task is plain sequential code, and yet one thread
/// keeps all of a card's contexts busy.
class Worker {
 public:
  /// Both must outlive this.
  Worker(const Seat& seat, const std::function<bool()>& is_stopping)
      : seat_(seat), is_stopping_(is_stopping) {}

  [[nodiscard]] const Seat& seat() const { return seat_; }
  [[nodiscard]] bool stopping() const { return is_stopping_(); }

  /// Runs the jobs on the seat's card, and lets other workers go on meanwhile. Any status but Ok is
  /// the caller's to see to. Throws Stopped or CardError.
  template <typename SomeJob>
  void await(std::span<SomeJob> jobs) {
    awaited_.clear();
    for (SomeJob& job : jobs) {
      seat_.card->submit(job);
      if (!job.done) {
        awaited_.push_back(&job);
      }
    }
    if (!awaited_.empty()) {
      pause();
    }
  }
  /// The same for one job, whose status must be Ok.
  template <typename SomeJob>
  void run(SomeJob& job) {
    await(std::span(&job, 1));
    Card::require_ok(job);
  }
  /// For long work on the host, so that the cards are not kept waiting. Throws Stopped.
  void pause();

  // The rest is for the queue.
  [[nodiscard]] bool is_free() const { return task_ == nullptr; }
  [[nodiscard]] bool can_go_on() const;
  void start(Task& task, const Work& work);
  /// Gives the task if it is now done. Throws what the task threw, Stopped apart.
  Task* resume();

 private:
  const Seat& seat_;
  const std::function<bool()>& is_stopping_;
  Task* task_ = nullptr;
  std::vector<Job*> awaited_;
  std::exception_ptr failure_;
  bool stopped_ = false;
  boost::context::fiber scheduler_;
  boost::context::fiber self_;
};

}  // namespace quadrille::queue
