#include "mate/split.hpp"

#include <algorithm>
#include <utility>

#include "mate/move_order.hpp"
#include "queue/bytes.hpp"

namespace quadrille::mate {
namespace {

/// Verdicts so far below a goal are saved.
constexpr int kDeepestSaved = 2;
/// For the progress bar: the share of a defender's work that its next move is taken to be.
constexpr double kShareOfDefence = 0.9;

struct Request {
  PackedPosition position;
  std::int32_t halfmove_clock;
  std::int32_t plies;
};

struct Reply {
  std::uint64_t nodes;
  std::uint64_t budget;
  std::uint32_t ended;
  std::uint32_t proved;
};

}  // namespace

Goal goal_of(const std::string& request) {
  const auto [packed, clock, plies] = queue::from_bytes<Request>(request);
  Goal goal = {packed.unpack(), plies};
  goal.position.set_halfmove_clock(clock);
  return goal;
}

std::string reply_of(const Attempt& attempt) {
  return queue::to_bytes(Reply{attempt.nodes, attempt.budget, attempt.verdict ? 1U : 0U,
                               attempt.verdict.value_or(false) ? 1U : 0U});
}

struct Split::Node {
  Goal goal;
  NodePointer parent{};
  std::size_t number = 0;  ///< among the goals, if it has no parent
  int depth = 0;
  double share = 0;  ///< of all the work, that has not been handed to a child
  /// Those left, the next last. No move stands for the same position with a move less.
  std::vector<Move> moves{};
  int open = 0;
  bool settled = false;
  bool is_spare = false;

  [[nodiscard]] bool is_wanted() const { return !settled && (!parent || parent->is_wanted()); }
};

Split::Split(std::span<const Goal> goals, std::span<Verdict> verdicts, Attacks attacks,
             ProofTable& table, TaskSizes& sizes, ModelledHost* host, Listener listener)
    : goals_(goals),
      attacks_(attacks),
      table_(table),
      sizes_(sizes),
      host_(host),
      listener_(std::move(listener)),
      verdicts_(verdicts),
      unsettled_(goals.size()) {}

queue::Task* Split::take() {
  while (const NodePointer node = halted_ ? nullptr : open_next()) {
    const Goal& goal = node->goal;
    if (host_ != nullptr) {
      host_->charge(ModelledHost::Work::ProofBranch, 1);
    }
    if (const Verdict known = table_.probe(goal)) {
      node->depth = kDeepestSaved + 1;  // it is saved already, or was not worth it
      settle(node, *known);
    } else if (sizes_.is_too_large(goal)) {
      split(node);
    } else {
      sizes_.note_sent(goal.plies);
      const Request request = {PackedPosition(goal.position), goal.position.halfmove_clock(),
                               goal.plies};
      return &leaves_.emplace_back(Leaf{{queue::to_bytes(request)}, node});
    }
  }
  return nullptr;
}

void Split::give(queue::Task& done) {
  const auto reply = queue::from_bytes<Reply>(done.reply);
  const NodePointer node = static_cast<Leaf&>(done).node;
  leaves_.remove_if([&](const queue::Task& leaf) { return &leaf == &done; });
  const Verdict verdict = reply.ended != 0 ? Verdict(reply.proved != 0) : Verdict();
  sizes_.note(node->goal.plies, {verdict, reply.nodes, reply.budget});
  if (verdict) {
    settle(node, *verdict);
  } else if (node->is_wanted()) {
    split(node);
  }
  halted_ = !listener_.on_task(reply.nodes, share_done_);
}

/// What a proof needs comes first, then the next goal, and last what it may not need.
Split::NodePointer Split::open_next() {
  while (!needy_.empty()) {
    const NodePointer node = std::move(needy_.back());
    needy_.pop_back();
    if (node->is_wanted()) {
      return open_child(node);
    }
  }
  if (next_goal_ < goals_.size()) {
    ++next_goal_;
    return std::make_shared<Node>(Node{.goal = goals_[next_goal_ - 1],
                                       .number = next_goal_ - 1,
                                       .share = 1.0 / static_cast<double>(goals_.size())});
  }
  while (!spare_.empty()) {
    const NodePointer node = std::move(spare_.front());
    spare_.pop_front();
    node->is_spare = false;
    if (!node->moves.empty() && node->is_wanted()) {
      return open_child(node);
    }
  }
  return nullptr;
}

Split::NodePointer Split::open_child(const NodePointer& parent) {
  const Goal& goal = parent->goal;
  const Move move = parent->moves.back();
  const double share = goal.attacks() ? parent->share / static_cast<double>(parent->moves.size())
                                      : parent->share * kShareOfDefence;
  parent->moves.pop_back();
  parent->share -= share;
  ++parent->open;
  if (goal.attacks() && move && !std::exchange(parent->is_spare, true)) {
    spare_.push_back(parent);
  }
  return std::make_shared<Node>(
      Node{.goal = move ? goal.after(move) : Goal{goal.position, goal.plies - 2},
           .parent = parent,
           .depth = parent->depth + 1,
           .share = share});
}

void Split::split(const NodePointer& node) {
  const Goal& goal = node->goal;
  const std::vector<FlaggedMove> moves = ordered_moves(goal, attacks_);
  if (host_ != nullptr) {
    host_->charge(ModelledHost::Work::ProofNode, moves.size());
  }
  if (moves.empty()) {
    settle(node, !goal.attacks() && goal.position.checkers() != 0);
    return;
  }
  std::transform(moves.rbegin(), moves.rend(), std::back_inserter(node->moves),
                 [](FlaggedMove move) { return move.move(); });
  if (goal.attacks() && goal.plies > 1) {
    node->moves.emplace_back(Move{});
  }
  needy_.push_back(node);
}

void Split::settle(NodePointer node, bool proved) {
  for (;; node = node->parent) {
    node->settled = true;
    share_done_ += node->share;
    table_.store(node->goal, proved);
    if (node->depth <= kDeepestSaved) {
      listener_.on_verdict(node->goal, proved);
    }
    if (!node->parent) {
      verdicts_[node->number] = proved;
      --unsettled_;
      return;
    }
    Node& parent = *node->parent;
    --parent.open;
    const bool decides = proved == parent.goal.attacks();
    if (parent.settled || (!decides && parent.open > 0)) {
      return;
    }
    if (!decides && !parent.moves.empty()) {
      needy_.push_back(node->parent);
      return;
    }
  }
}

}  // namespace quadrille::mate
