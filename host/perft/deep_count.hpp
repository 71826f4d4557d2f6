// Perft for counts that take long: split once, shared among ranks, and saved as it goes.
#pragma once

#include <functional>

#include "perft/frontier.hpp"
#include "queue/checkpoint.hpp"
#include "queue/queue.hpp"
#include "queue/ranks.hpp"

namespace quadrille {

class DeepCounter {
 public:
  static constexpr int kDefaultMegabytes = 1024;

  enum class Stage { Splitting, Counting };
  struct Settings {
    bool merges = false;
    int megabytes = kDefaultMegabytes;  ///< for the positions at the split depth
    /// Told the share of a stage that is done. It may throw queue::Stopped.
    std::function<void(Stage, double)> progress = [](Stage /*stage*/, double /*share*/) {};
  };

  DeepCounter(queue::Queue& queue, Settings settings)
      : queue_(queue), settings_(std::move(settings)) {}

  /// As Queue::serve_unless_first.
  bool serve_unless_first(queue::Ranks& ranks);

  /// A checkpoint may hold several counts, each under its own `part`. Throws InputError, CardError
  /// or queue::Stopped, and saves what is done first.
  std::uint64_t count(const Position& position, int depth, queue::Checkpoint& checkpoint,
                      int part = 0);

  /// Where a count with no checkpoint would split.
  [[nodiscard]] Frontier split(const Position& position, int depth) const;

 private:
  struct Saved;

  [[nodiscard]] Frontier split_as(const Position& position, const Saved& saved) const;
  bool advance(Frontier& frontier) const;

  queue::Queue& queue_;
  Settings settings_;
};

}  // namespace quadrille
