#include "queue/worker.hpp"

#include <algorithm>
#include <utility>

#include "os/stack_pool.hpp"

namespace quadrille::queue {

void Worker::pause() {
  scheduler_ = std::move(scheduler_).resume();
  if (stopping()) {
    for (Job* const job : awaited_) {
      if (!job->done) {
        seat_.card->abandon(*job);
      }
    }
    throw Stopped();
  }
  awaited_.clear();
}

bool Worker::can_go_on() const { return !is_free() && std::ranges::all_of(awaited_, &Job::done); }

void Worker::start(Task& task, const Work& work) {
  task_ = &task;
  self_ = {std::allocator_arg, StackPool(), [this, &work](boost::context::fiber&& scheduler) {
             scheduler_ = std::move(scheduler);
             try {
               work(*task_, *this);
             } catch (const Stopped&) {
               stopped_ = true;
             } catch (const std::exception&) {
               failure_ = std::current_exception();
             }
             awaited_.clear();
             return std::move(scheduler_);
           }};
}

Task* Worker::resume() {
  self_ = std::move(self_).resume();
  if (self_) {
    return nullptr;
  }
  Task* const task = std::exchange(task_, nullptr);
  if (failure_) {
    std::rethrow_exception(std::exchange(failure_, nullptr));
  }
  return std::exchange(stopped_, false) ? nullptr : task;
}

}  // namespace quadrille::queue
