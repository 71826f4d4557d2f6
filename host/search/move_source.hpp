#pragma once

#include "search/card_channel.hpp"

namespace quadrille {

/// A node's moves in the card's order (MVV-LVA for captures), fetched a reply at a time.
class MoveSource {
 public:
  /// `job` is its buffer, and `jobs` counts the requests made.
  MoveSource(CardChannel& card, const Position& position, GenerateJob& job, std::uint64_t& jobs)
      : card_(card), job_(job), jobs_(jobs) {
    job.position = position;
  }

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
    fetch_first(hint);
    return job_.found == 1 && job_.storage[0].move() == hint ? job_.storage.data() : nullptr;
  }

  /// Whether there is a legal move. This ends any list.
  bool any() {
    fetch_first({});
    return job_.found == 1;
  }

 private:
  void fetch_first(Move hint) {
    job_.mode = Mode::All;
    job_.hash_move = hint;
    job_.killers = {};
    job_.skip = 0;
    job_.count = 1;
    fetch();
  }

  void fetch() {
    taken_ = 0;
    ++jobs_;
    if (!card_.run(job_)) {
      job_.found = 0;
    }
  }

  CardChannel& card_;
  GenerateJob& job_;
  std::uint64_t& jobs_;
  int taken_ = 0;
};

}  // namespace quadrille
