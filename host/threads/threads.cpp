#include "threads/threads.hpp"

#include <array>
#include <latch>
#include <list>
#include <memory>
#include <system_error>
#include <vector>

namespace quadrille {
std::jthread start_thread(std::function<void()> body) {
  try {
    return std::jthread(std::move(body));
  } catch (const std::system_error&) {
    throw ThreadError();
  }
}

void on_threads(int threads, const std::function<void(int)>& work) {
  std::vector<std::exception_ptr> failures(threads);
  const auto attempt = [&](int index) {
    try {
      work(index);
    } catch (...) {
      failures[index] = std::current_exception();
    }
  };
  std::latch gate(1);
  bool all_started = false;
  std::vector<std::jthread> helpers;
  helpers.reserve(threads - 1);
  try {
    for (int index = 1; index < threads; ++index) {
      helpers.push_back(start_thread([&, index] {
        gate.wait();
        if (all_started) {
          attempt(index);
        }
      }));
    }
  } catch (...) {
    gate.count_down();
    throw;
  }
  all_started = true;
  gate.count_down();
  attempt(0);
  helpers.clear();
  for (const std::exception_ptr& failure : failures) {
    if (failure) {
      std::rethrow_exception(failure);
    }
  }
}

int threads_that_fit(int wanted) {
  // glibc gives a thread a heap of 64 MiB, and a search needs a few more.
  constexpr std::size_t kBytesPerThread = 72U << 20U;
  // It counts against the process's limits, but is never touched.
  using Reservation = std::array<char, kBytesPerThread>;
  std::list<std::unique_ptr<Reservation>> memory;
  std::latch gate(1);
  std::list<std::jthread> helpers;
  try {
    memory.push_back(std::make_unique_for_overwrite<Reservation>());
    while (std::ssize(helpers) + 1 < wanted) {
      memory.push_back(std::make_unique_for_overwrite<Reservation>());
      std::jthread& helper = helpers.emplace_back();
      helper = start_thread([&gate] { gate.wait(); });
    }
  } catch (const std::exception&) {
    helpers.remove_if([](const std::jthread& helper) { return !helper.joinable(); });
  }
  gate.count_down();
  return static_cast<int>(helpers.size()) + 1;
}

}  // namespace quadrille
