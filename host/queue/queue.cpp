#include "queue/queue.hpp"

#include <algorithm>
#include <thread>

#include "queue/ranks.hpp"
#include "threads/threads.hpp"

namespace quadrille::queue {
namespace {

/// For a thread that has nothing to do until another has.
void doze() { std::this_thread::sleep_for(std::chrono::microseconds(100)); }

}  // namespace

/// A feed that threads can share, and whether they should stop.
class Queue::Run final : public Feed {
 public:
  Run(Feed& feed, const std::atomic<bool>* interrupt) : feed_(feed), interrupt_(interrupt) {}

  Task* take() override {
    const std::lock_guard lock(mutex_);
    Task* const task = over() ? nullptr : feed_.take();
    ended_ = ended_ || feed_.over();
    return task;
  }

  void give(Task& done) override {
    const std::lock_guard lock(mutex_);
    if (!ended_) {
      feed_.give(done);
      ended_ = feed_.over();
    }
  }

  [[nodiscard]] bool over() const override {
    return ended_ || (interrupt_ != nullptr && *interrupt_);
  }

  /// Runs `action`. If that fails, the run ends.
  void guard(const std::function<void()>& action) {
    try {
      action();
    } catch (const std::exception&) {
      const std::lock_guard lock(mutex_);
      failure_ = failure_ ? failure_ : std::current_exception();
      ended_ = true;
    }
  }

  void drive(const std::vector<Seat>& seats, int thread, const Work& work) {
    const std::function<bool()> is_stopping = [this] { return over(); };
    std::list<Worker> workers;
    std::vector<Card*> cards;
    for (const Seat& seat : seats) {
      if (seat.thread == thread) {
        workers.emplace_back(seat, is_stopping);
        if (std::ranges::count(cards, seat.card) == 0) {
          cards.push_back(seat.card);
        }
      }
    }
    for (std::size_t turn = 0; !over(); ++turn) {
      guard([&] { sweep(workers, cards, turn, work); });
    }
    // Each task abandons its jobs as it unwinds, and the cards are then told.
    if (!std::ranges::all_of(workers, &Worker::is_free)) {
      for (Worker& worker : workers) {
        guard([&] { step(worker); });
      }
      guard([&] { std::ranges::for_each(cards, &Card::exchange); });
    }
  }

  /// Once every thread has ended.
  void conclude() const {
    if (interrupt_ != nullptr && *interrupt_ && (failure_ || !ended_)) {
      throw Stopped();
    }
    if (failure_) {
      std::rethrow_exception(failure_);
    }
  }

 private:
  /// True if the worker's task is now done.
  bool step(Worker& worker) {
    Task* const done = worker.is_free() ? nullptr : worker.resume();
    if (done != nullptr) {
      give(*done);
    }
    return done != nullptr;
  }

  void sweep(std::list<Worker>& workers, const std::vector<Card*>& cards, std::size_t turn,
             const Work& work) {
    for (Worker& worker : workers) {
      if (worker.can_go_on()) {
        step(worker);
      }
    }
    bool has_host_work = false;
    for (Worker& worker : workers) {
      if (worker.is_free()) {
        Task* const task = take();
        if (task == nullptr) {
          break;
        }
        worker.start(*task, work);
        has_host_work = step(worker) || has_host_work;
      }
    }
    const auto any_can_go_on = [&] { return std::ranges::any_of(workers, &Worker::can_go_on); };
    if (std::ranges::all_of(workers, &Worker::is_free)) {
      if (!has_host_work && !over()) {
        doze();
      }
      return;
    }
    has_host_work = has_host_work || any_can_go_on();
    if (has_host_work || cards.size() > 1) {
      std::ranges::for_each(cards, &Card::exchange);
    }
    // A thread can wait on only one link, so they take turns.
    if (!has_host_work && !any_can_go_on()) {
      cards[turn % cards.size()]->poll();
    }
  }

  Feed& feed_;
  const std::atomic<bool>* interrupt_;
  std::mutex mutex_;
  std::atomic<bool> ended_ = false;
  std::exception_ptr failure_;
};

Queue::Queue(std::vector<Seat> seats, const std::atomic<bool>* interrupt)
    : seats_(std::move(seats)),
      threads_(std::ranges::max(seats_, {}, &Seat::thread).thread + 1),
      interrupt_(interrupt) {}

int Queue::width() const {
  return static_cast<int>(seats_.size()) + (ranks_ != nullptr ? ranks_->width() : 0);
}

bool Queue::serve_unless_first(Ranks& ranks, const std::string& settings, const Work& work) {
  if (ranks.size() == 1) {
    return false;
  }
  ranks.meet(settings, static_cast<int>(seats_.size()));
  if (ranks.is_first()) {
    ranks_ = &ranks;
    return false;
  }
  try {
    run(*ranks.feed_from_first(), work);
  } catch (const Stopped&) {
    // Rank 0 has the interrupt too, and speaks for all.
  }
  return true;
}

void Queue::run(Feed& feed, const Work& work) {
  Run run(feed, interrupt_);
  on_threads(threads_ + (ranks_ != nullptr ? 1 : 0), [&](int thread) {
    if (thread < threads_) {
      run.drive(seats_, thread, work);
      return;
    }
    while (!run.over()) {
      run.guard([&] {
        if (!ranks_->share_out(run)) {
          doze();
        }
      });
    }
    ranks_->drop_tasks();
  });
  run.conclude();
}

}  // namespace quadrille::queue
