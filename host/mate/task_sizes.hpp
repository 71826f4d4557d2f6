#pragma once

#include <array>

#include "mate/prover.hpp"

namespace quadrille::mate {

/// Learns, from the tasks of one problem, how many plies a task can have. One that gives up is
/// wasted, and one that is small costs more to send than to prove.
class TaskSizes {
 public:
  void note_sent(int plies) { ++tallies_[plies].sent; }

  void note(int plies, const Attempt& attempt) {
    // A move more would take it past its budget.
    constexpr int kGrowth = 24;
    Tally& tally = tallies_[plies];
    ++tally.tasks;
    tally.gave_up += attempt.verdict ? 0 : 1;
    tally.large += attempt.nodes * kGrowth > attempt.budget ? 1 : 0;
  }

  [[nodiscard]] bool is_too_large(const Goal& goal) const {
    // A slow start, so that every seat does not find out at once that a size is too large.
    constexpr int kSafePlies = 5;
    const Tally& own = tallies_[goal.plies];
    if (goal.plies > kSafePlies && !goal.is_final() &&
        own.sent >= 2 + 3 * (own.tasks - own.gave_up)) {
      return true;
    }
    for (int plies = goal.is_final() ? 0 : goal.plies; plies > 0; plies -= 2) {
      const Tally& tally = tallies_[plies];
      if (4 * tally.gave_up > tally.tasks + 3 ||
          (plies < goal.plies && 2 * tally.large > tally.tasks + 3)) {
        return true;
      }
    }
    return false;
  }

 private:
  struct Tally {
    std::int64_t sent = 0;
    std::int64_t tasks = 0;  ///< that have come back
    std::int64_t gave_up = 0;
    std::int64_t large = 0;
  };

  std::array<Tally, 2 * kMostMoves> tallies_{};  ///< by plies
};

}  // namespace quadrille::mate
