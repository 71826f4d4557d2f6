#pragma once

#include <atomic>
#include <list>
#include <mutex>
#include <vector>

#include "queue/worker.hpp"

namespace quadrille::queue {

class Ranks;

/// Gives independent tasks to every context, card, thread and MPI rank.
class Queue {
 public:
  /// The cards and `interrupt` must outlive this.
  explicit Queue(std::vector<Seat> seats, const std::atomic<bool>* interrupt = nullptr);

  [[nodiscard]] const std::vector<Seat>& seats() const { return seats_; }
  [[nodiscard]] int threads() const { return threads_; }
  /// How many tasks can be out at once, on all ranks.
  [[nodiscard]] int width() const;

  /// Every rank must call this, with `settings` that name all that its replies depend on. Rank 0
  /// then returns false, and shares out the tasks of its runs. Any other does `work` on those until
  /// rank 0 ends, and returns true. Throws InputError if the ranks' settings differ.
  bool serve_unless_first(Ranks& ranks, const std::string& settings, const Work& work);

  /// Until the feed is over. With one thread and one rank, every run of it is the same. Throws
  /// Stopped after an interrupt, and otherwise the first failure of a task, a card or the feed.
  void run(Feed& feed, const Work& work);

 private:
  class Run;

  std::vector<Seat> seats_;
  int threads_ = 0;
  const std::atomic<bool>* interrupt_;
  Ranks* ranks_ = nullptr;  ///< on rank 0, if there are others
};

}  // namespace quadrille::queue
