// Running many independent jobs on a set of cards.
#pragma once

#include <atomic>
#include <functional>
#include <span>
#include <vector>

#include "jobs/card_set.hpp"
#include "threads/threads.hpp"

namespace quadrille {

/// Told the share of the work that is done, from 0 to 1, on the caller's thread.
using Progress = std::function<void(double)>;

/// Runs every job to its end, keeping all contexts busy. Throws CardError unless all are Ok.
template <typename SomeJob>
void run_batch(const CardSet& cards, std::span<SomeJob> jobs, const Progress& progress = {}) {
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> finished = 0;
  on_threads(cards.size(), [&](int index) {
    Card& card = cards[index];
    // Twice the contexts, so that a job is waiting whenever one ends.
    const int least_window = 2 * card.identity().all_contexts();
    int window = least_window;
    std::vector<const SomeJob*> in_flight;
    do {
      for (std::size_t job = 0; std::ssize(in_flight) < window && (job = next++) < jobs.size();) {
        card.submit(jobs[job]);
        in_flight.push_back(&jobs[job]);
      }
      card.poll();
      const auto ended = std::erase_if(in_flight, [](const SomeJob* job) { return job->done; });
      finished += ended;
      if (ended > 0 && card.pace()) {
        // Jobs that end in crowds are short, so more of them must be on the link at once.
        window = least_window + static_cast<int>(ended);
      }
      if (progress && index == 0 && !jobs.empty()) {
        progress(static_cast<double>(finished) / static_cast<double>(jobs.size()));
      }
    } while (!in_flight.empty() || next < jobs.size());
  });
  for (const SomeJob& job : jobs) {
    Card::require_ok(job);
  }
}

struct MoveList {
  bool in_check = false;
  std::vector<FlaggedMove> moves;

  bool operator==(const MoveList&) const = default;
};

/// The whole list for each job's position, mode and hints, resuming those that one reply cannot
/// hold.
std::vector<MoveList> list_moves(const CardSet& cards, std::vector<GenerateJob> jobs);
std::vector<MoveList> list_moves(const CardSet& cards, std::span<const Position> positions);

}  // namespace quadrille
