// Starting threads, on a system that may have no room for them.
#pragma once

#include <functional>
#include <stdexcept>
#include <thread>

namespace quadrille {

class ThreadError : public std::runtime_error {
 public:
  ThreadError()
      : std::runtime_error("the system's limits on memory and threads leave no room for a thread") {
  }
};

/// Throws ThreadError.
std::jthread start_thread(std::function<void()> body);

/// Calls `work(index)` for every index at once, the first on this thread. Rethrows a failure once
/// all have ended. After a ThreadError, no work was begun.
void on_threads(int threads, const std::function<void(int)>& work);

/// How many of `wanted` threads, this one included, can run now with memory to search in.
int threads_that_fit(int wanted);

}  // namespace quadrille
