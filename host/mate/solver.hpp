#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <span>

#include "mate/solution.hpp"
#include "mate/task_sizes.hpp"
#include "queue/checkpoint.hpp"
#include "queue/queue.hpp"
#include "queue/ranks.hpp"

namespace quadrille::mate {

/// Solves directmates on all of a queue's seats. A solution does not depend on them.
class Solver {
 public:
  /// A tree has at most this many defences. It grows a move at a time, so it loses its far end.
  static constexpr std::size_t kMostDefences = 5000;
  static constexpr int kDefaultMegabytes = 256;

  /// A short proof has no use for a large table, which takes time to empty.
  static int megabytes_for(int moves, int most) {
    return std::min(most, 1 << std::clamp(3 * moves - 11, 0, 20));
  }

  struct Settings {
    Attacks attacks = Attacks::Any;
    int megabytes = 16;
    std::optional<std::uint64_t> nodes{};  ///< these two limits are for each problem
    std::optional<Seconds> time{};
    /// Told the number of moves that is being tried, and the share of that which is done.
    std::function<void(int, double)> progress = [](int /*moves*/, double /*share*/) {};
  };

  /// `host` is null unless time is modelled.
  Solver(queue::Queue& queue, Settings settings, std::unique_ptr<ModelledHost> host = {});

  /// As Queue::serve_unless_first.
  bool serve_unless_first(queue::Ranks& ranks);
  /// Carries on from what it holds, and adds to it from now on.
  void use(queue::Checkpoint& checkpoint);

  /// So that what a limit leaves of the next problem does not depend on the last.
  void forget();

  /// Finds every first move that mates in `moves` or fewer. If it throws, `solution` has what was
  /// proved by then.
  void find_keys(const Position& position, int moves, Solution& solution);
  /// Adds each key's defences, as far as the limits allow.
  void grow_tree(const Position& position, Solution& solution);

 private:
  struct Branch;

  void work(queue::Task& task, queue::Worker& worker);
  /// `verdicts` has one for each goal, even if this throws. False if a limit left any empty.
  bool prove(std::span<const Goal> goals, Solution& solution, std::vector<Verdict>& verdicts);
  bool find_lengths(std::span<Branch> branches, Solution& solution);
  bool find_answers(std::span<Branch> branches, Solution& solution);
  [[nodiscard]] Seconds now() const;

  queue::Queue& queue_;
  Settings settings_;
  std::unique_ptr<ModelledHost> host_;
  ProofTable table_;
  TaskSizes sizes_;
  std::map<const queue::Seat*, Prover> provers_;
  queue::Checkpoint* checkpoint_ = nullptr;
  Seconds started_{};
  int moves_tried_ = 0;  ///< 0 while a tree grows
};

}  // namespace quadrille::mate
