#pragma once

#include "search/strand.hpp"

namespace quadrille {

/// A node's moves in the card's order, fetched a reply at a time.
class MoveSource {
 public:
  /// `job` holds the position. `jobs` counts the requests made.
  MoveSource(Strand& strand, GenerateJob& job, std::uint64_t& jobs)
      : strand_(strand), job_(job), jobs_(jobs) {}

  /// Starts a list, leaving out its first `skip` moves.
  void open(Mode mode, int skip = 0, std::array<Move, 2> killers = {}) {
    job_.mode = mode;
    job_.hash_move = {};
    job_.killers = killers;
    job_.skip = skip;
    job_.count = wire::kMaxReplyMoves;
    fetch();
  }

  /// Null when there are no more, or the search was stopped while waiting.
  const FlaggedMove* next() {
    if (taken_ == job_.count) [[unlikely]] {
      job_.skip += job_.count;
      fetch();
    }
    return taken_ < job_.found ? &job_.storage[taken_++] : nullptr;
  }

  /// The hint with its flags, or null if the card finds it illegal. This ends any list.
  const FlaggedMove* validate(Move hint) {
    job_.mode = Mode::All;
    job_.hash_move = hint;
    job_.killers = {};
    job_.skip = 0;
    job_.count = 1;
    fetch();
    return job_.found == 1 && job_.storage[0].move() == hint ? job_.storage.data() : nullptr;
  }

 private:
  void fetch() {
    taken_ = 0;
    ++jobs_;
    if (!strand_.run(job_)) {
      job_.found = 0;
    }
  }

  Strand& strand_;
  GenerateJob& job_;
  std::uint64_t& jobs_;
  int taken_ = 0;
};

}  // namespace quadrille
