#pragma once

#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <span>
#include <vector>

#include "mate/task_sizes.hpp"

namespace quadrille::mate {

/// A goal and its attempt, as they cross to another rank.
Goal goal_of(const std::string& request);
std::string reply_of(const Attempt& attempt);

/// The top of some proofs, whose leaves are tasks. A goal that is too large for a task is split
/// into its moves. A defender's are tried one at a time. An attacker's are tried side by side only
/// while seats would otherwise stand empty, since one that mates wastes the rest.
class Split final : public queue::Feed {
 public:
  struct Listener {
    /// Hears of each task's nodes, and of the share that is done. Returning false ends the run.
    std::function<bool(std::uint64_t nodes, double share)> on_task;
    /// For the goals near the top, which are worth saving.
    std::function<void(const Goal&, bool proved)> on_verdict;
  };

  /// It fills in `verdicts`, one for each goal, as they are reached.
  Split(std::span<const Goal> goals, std::span<Verdict> verdicts, Attacks attacks,
        ProofTable& table, TaskSizes& sizes, ModelledHost* host, Listener listener);

  queue::Task* take() override;
  void give(queue::Task& done) override;
  [[nodiscard]] bool over() const override { return unsettled_ == 0 || halted_; }

 private:
  struct Node;
  using NodePointer = std::shared_ptr<Node>;
  struct Leaf : queue::Task {
    NodePointer node;
  };

  NodePointer open_next();
  NodePointer open_child(const NodePointer& parent);
  void split(const NodePointer& node);
  void settle(NodePointer node, bool proved);

  std::span<const Goal> goals_;
  Attacks attacks_;
  ProofTable& table_;
  TaskSizes& sizes_;
  ModelledHost* host_;
  Listener listener_;
  std::span<Verdict> verdicts_;
  std::size_t next_goal_ = 0;
  std::size_t unsettled_;
  std::vector<NodePointer> needy_;  ///< split, and with no child open
  std::deque<NodePointer> spare_;   ///< attackers that could open another
  std::list<Leaf> leaves_;
  double share_done_ = 0;
  bool halted_ = false;
};

}  // namespace quadrille::mate
