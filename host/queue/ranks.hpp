#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "queue/feed.hpp"
#include "queue/mpi_calls.hpp"

namespace quadrille::queue {

/// The processes that Open MPI's mpirun started together. Rank 0 reads and writes, and sends tasks
/// to the others. Without mpirun there is one rank, and MPI is not loaded.
class Ranks {
 public:
  /// Throws InputError under mpirun if the build has no MPI.
  Ranks();
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  /// After a failure it leaves MPI unfinished, so that mpirun ends the other ranks.
  ~Ranks();

  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool is_first() const { return rank_ == 0; }

  /// Tells rank 0 how many tasks this rank can run at once. Throws InputError there, unless all
  /// have the same settings.
  void meet(const std::string& settings, int seats);

  // On rank 0.
  /// The tasks that the others hold when they are full.
  [[nodiscard]] int width() const;
  /// Gives back the replies that have come, and fills the others up. False if it did neither.
  bool share_out(Feed& feed);
  /// Replies to the tasks that are out will be ignored.
  void drop_tasks() { out_.clear(); }

  // On the others.
  std::unique_ptr<Feed> feed_from_first();

 private:
  class RemoteFeed;

  /// A task or its reply, by number. The number 0 ends the run, and is answered in kind.
  struct Message {
    int rank;
    std::uint64_t number;
    std::string bytes;
  };

  void send(const Message& message) const;
  [[nodiscard]] std::optional<Message> receive() const;
  [[nodiscard]] Message await() const;

  const MpiCalls* mpi_ = nullptr;
  int rank_ = 0;
  int size_ = 1;
  bool dismissed_ = false;  ///< by rank 0
  std::vector<int> room_;   ///< for more tasks, by rank
  int width_ = 0;
  std::map<std::uint64_t, Task*> out_;
  std::uint64_t last_number_ = 0;
};

}  // namespace quadrille::queue
