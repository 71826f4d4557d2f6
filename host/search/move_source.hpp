#pragma once

#include <algorithm>

#include "search/strand.hpp"

namespace quadrille {

/// A node's moves, fetched from the card as they are needed.
class MoveSource {
 public:
  /// `job` holds the position, mode and hints. `jobs` counts the requests made.
  MoveSource(Strand& strand, GenerateJob& job, std::uint64_t& jobs)
      : strand_(strand), job_(job), jobs_(jobs) {
    job_.skip = 0;
    job_.found = 0;
    // A hash move usually ends the node, so it is fetched alone.
    job_.count = job_.hash_move ? 1 : wire::kMaxReplyMoves;
  }

  /// Null when there are no more, or the search was stopped while waiting.
  const FlaggedMove* next() {
    if (taken_ == job_.found && !fetch()) {
      return nullptr;
    }
    return &job_.storage[taken_++];
  }

 private:
  bool fetch() {
    if (fetched_) {
      if (job_.found < job_.count) {
        return false;
      }
      job_.skip += job_.found;
      job_.count = wire::kMaxReplyMoves;
    }
    fetched_ = true;
    taken_ = 0;
    ++jobs_;
    if (!strand_.run(job_)) {
      job_.found = 0;
    }
    promote_checks();
    return job_.found > 0;
  }

  /// Quiet checks go before the other quiet moves that are not hints.
  void promote_checks() {
    const auto is_ordinary = [this](FlaggedMove move) {
      return !move.noisy() && move.move() != job_.hash_move && move.move() != job_.killers[0] &&
             move.move() != job_.killers[1];
    };
    FlaggedMove* const end = job_.storage.data() + job_.found;
    FlaggedMove* front = std::find_if(job_.storage.data(), end, is_ordinary);
    for (FlaggedMove* move = front; move != end; ++move) {
      if (move->check()) {
        std::rotate(front++, move, move + 1);
      }
    }
  }

  Strand& strand_;
  GenerateJob& job_;
  std::uint64_t& jobs_;
  int taken_ = 0;
  bool fetched_ = false;
};

}  // namespace quadrille
