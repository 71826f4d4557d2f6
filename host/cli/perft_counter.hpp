#pragma once

#include "cli/common.hpp"
#include "jobs/leaf_count.hpp"
#include "perft/deep_count.hpp"

namespace quadrille::cli {

/// Counts on the cards directly; or through a queue, to merge, to save, or to reach other ranks.
class PerftCounter {
 public:
  struct Options {
    bool merge = false;
    int megabytes = DeepCounter::kDefaultMegabytes;
    std::optional<std::string> checkpoint;
  };

  /// Opens the cards. A rank that is not the first does its whole share here.
  PerftCounter(Options options, bool is_long, const Globals& globals, queue::Ranks& ranks);

  /// Whether this is such a rank, which has nothing to print.
  [[nodiscard]] bool served() const { return served_; }
  [[nodiscard]] const CardSet& cards() const { return cards_; }
  ProgressLine& progress() { return progress_; }

  /// With `divides`, below each move; otherwise one count, with no move.
  std::vector<MoveLeaves> count(const Position& position, int depth, bool divides);
  /// For a suite, whose progress is the caller's to show.
  std::uint64_t count_quietly(const Position& position, int depth);

 private:
  void show(DeepCounter::Stage stage, double share);

  Options options_;
  CardSet cards_;
  const std::atomic<bool>* interrupt_;
  std::optional<queue::Queue> queue_;
  std::optional<DeepCounter> deep_;
  bool served_ = false;
  ProgressLine progress_{"counting"};
  int part_ = 0;
  int parts_ = 0;
};

}  // namespace quadrille::cli
