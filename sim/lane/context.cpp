// A pass: take the last child's score, make the next move, and then descend, stay or return.

#include "lane/context.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "common/processor.hpp"
#include "lane/margins.hpp"

namespace quadrille::lane {
namespace {

/// Castling changes four inputs of the network, which has ports for three. A double step beside an
/// enemy pawn needs the scan before the key is known.
bool takes_two_passes(const Position& board, FlaggedMove move) {
  const Square from = move.move().from();
  const Square to = move.move().to();
  return move.castle() ||
         ((from ^ to) == 16 && board.kind_at(from) == Pawn &&
          (pawn_attacks(board.mover(), (from + to) / 2) & board.pieces(!board.mover(), Pawn)) != 0);
}

/// Whether the move must be searched again, more deeply or with the full window.
bool calls_for_more(const Node& node, Score score) {
  return node.phase != Node::Phase::NullMove && node.attempt.kind != Attempt::Kind::Last &&
         score > node.goal.alpha;
}

Bound bound_of(const Node& node) {
  const Bound inside = node.best_move ? Bound::Exact : Bound::Upper;
  return node.best >= node.goal.beta ? Bound::Lower : inside;
}

bool cut_off_quietly(const Node& node) {
  return node.best >= node.goal.beta && node.best_move && !node.attempt.move.noisy();
}

}  // namespace

QUADRILLE_FOR_EACH_PROCESSOR void Context::work() {
  Node& node = stack_[ply_];
  Task task = std::exchange(task_, Task::Pick);
  if (task <= Task::End) [[unlikely]] {
    task == Task::Prepare ? prepare() : task == Task::OpenRoot ? open_root() : end();
    return;
  }
  if (node.goal.depth > 0 && !proves_mate_) {
    table_.take_port();
  }
  if (task == Task::Receive) {
    // A child knows if its score calls for another search, so no pass is lost to that.
    task = calls_for_more(node, returned_) ? Task::Widen : Task::Pick;
    if (task == Task::Pick) {
      take_score(node, returned_);
    }
    if (owed_ > 0) {
      return;
    }
  }
  // A node that has nothing to learn ends in the pass of its last move.
  if ((task == Task::Pick && is_done(node)) || (advance(node, task) && task_ == Task::Pick &&
                                                owed_ == 0 && is_done(node) && !has_lesson(node))) {
    close(node);
  }
}

/// Makes a move, if the pass gives one. False if the search then goes on in the child, or waits.
bool Context::advance(Node& node, Task task) {
  if (task == Task::Widen) {
    widen(node);
  }
  // The move is made again in each pass, until one has the entry in time.
  if (task == Task::Await && !table_.has_come(*fetch_)) {
    task_ = Task::Await;
    return false;
  }
  if (node.phase == Node::Phase::NullMove) {
    make_null_move(node);
  } else if ((task == Task::Pick && !pick(node)) || !make_move(node)) {
    return true;
  }

  Node& child = stack_[ply_ + 1];
  const bool leaf = enter(node, child);
  repeats_ = task_ == Task::Await;
  if (repeats_) {
    return false;
  }
  if (!leaf) {
    ++ply_;
    if (child.mark != 0) {
      table_.set_busy(child.mark, true);
    }
  } else if (calls_for_more(node, -child.best)) {
    returned_ = -child.best;
    task_ = Task::Widen;
  } else {
    take_score(node, -child.best);
  }
  task_ = nodes_ >= node_limit_ ? Task::End : task_;
  return leaf;
}

/// After a reduced search, the next is a ply deeper if it beat the best move by much, and a ply
/// shallower if barely.
void Context::widen(Node& node) {
  Attempt& attempt = node.attempt;
  const bool reduced = attempt.kind == Attempt::Kind::Reduced;
  if (reduced && ply_ > 0) {
    const Score gain = returned_ - (node.best == -kInfinity ? node.goal.alpha : node.best);
    const int depth = attempt.depth + (gain > margins::kLmrDeeper + 2 * attempt.depth ? 1 : 0) -
                      (gain < attempt.depth && attempt.reduction > 1 ? 1 : 0);
    attempt.depth = std::clamp(depth, 1, wire::kMaxDeepenDepth);
  }
  attempt.kind = reduced && node.pv() ? Attempt::Kind::NullWindow : Attempt::Kind::Last;
  attempt.reduction = 0;
  repeats_ = true;
}

void Context::make_null_move(Node& node) {
  Node& child = stack_[ply_ + 1];
  child.board = node.board;
  child.board.pass();
  child.in_check = false;
  child.mark = 0;
  child.goal = {-node.goal.beta, -node.goal.alpha,
                std::max(node.goal.depth - 1 - null_reduction_, 0), NodeType::All};
  node.attempt = {};
}

/// Makes the node's attempt, and sets the child's goal. False if this pass goes no further with it.
bool Context::make_move(Node& node) {
  Attempt& attempt = node.attempt;
  table_.take_port();
  if (takes_two_passes(node.board, attempt.move) && !std::exchange(halfway_, true)) [[unlikely]] {
    task_ = Task::FinishMove;
    return false;
  }
  halfway_ = false;
  Node& child = stack_[ply_ + 1];
  child.board = node.board;
  child.board.play(attempt.move.move());
  child.in_check = child.board.checkers() != 0;

  if (!repeats_) {
    const std::optional<int> admitted =
        node.goal.depth == 0 ? admit_in_quiescence(node, child) : admit(node, child);
    if (!admitted) {
      return false;
    }
    attempt.reduction = *admitted;
  }
  const int reduction = attempt.reduction;
  child.goal = {-node.goal.alpha - 1, -node.goal.alpha, attempt.depth - reduction, NodeType::Cut};
  if (attempt.kind == Attempt::Kind::Last && node.pv()) {
    child.goal = {-node.goal.beta, -node.goal.alpha, attempt.depth, NodeType::Pv};
  } else if (reduction == 0 && node.goal.type == NodeType::Cut) {
    child.goal.type = NodeType::All;
  }
  return true;
}

/// The final score of the node's attempt, or of its null move.
void Context::take_score(Node& node, Score score) {
  assert(-kInfinity < score && score < kInfinity);
  if (node.phase == Node::Phase::NullMove) {
    if (score >= node.goal.beta) {
      // A mate that begins with a null move proves nothing.
      node.best = score >= wire::kMaxTableScore ? node.goal.beta : score;
    } else {
      begin_moves(node);
    }
    return;
  }
  const FlaggedMove move = node.attempt.move;
  node.best = std::max(node.best, score);
  if (score > node.goal.alpha) {
    node.best_move = move.move();
    if (score < node.goal.beta) {
      node.goal.alpha = score;
      extend_line(move.move());
    }
    if (ply_ == 0) {
      note_root_move(node, score);
    }
  }
  if (score < node.goal.beta && !move.noisy() && node.quiet_count < kMalusMoves) {
    node.quiets_tried[node.quiet_count++] =
        64 * node.board.kind_at(move.move().from()) + move.move().to();
  }
}

/// The PV memory has one port each way, so each move of the line takes a pass.
void Context::extend_line(Move move) {
  if (ply_ < wire::kMaxLineMoves) {
    Line& line = lines_[ply_];
    const Line& rest = lines_[ply_ + 1];
    line.moves[0] = move;
    std::copy_n(rest.moves.begin(), rest.length, line.moves.begin() + 1);
    line.length = rest.length + 1;
    owed_ += line.length;
  }
}

bool Context::is_done(const Node& node) const {
  if (node.best >= node.goal.beta) {
    return true;
  }
  const bool picked_all = ply_ == 0 && root_moves_ != 0
                              ? next_root_move_ == root_moves_ && !node.hash_due
                              : node.cursor.empty();
  return picked_all && node.next_deferred == node.end_of_deferred;
}

/// Whether closing it takes a pass that makes no move.
bool Context::has_lesson(const Node& node) const {
  return node.goal.depth > 0 && node.phase != Node::Phase::NullMove &&
         (ply_ == 0 || node.phase == Node::Phase::Singular || cut_off_quietly(node) ||
          vindicates_last_move(node));
}

/// A node that should have cut off has failed low, so the quiet move to it was better than thought.
bool Context::vindicates_last_move(const Node& node) const {
  return node.goal.type == NodeType::Cut && !node.best_move && uses(Technique::History) &&
         !stack_[ply_ - 1].attempt.move.noisy();
}

void Context::close(Node& node) {
  if (node.phase == Node::Phase::Singular) {
    end_singular_search(node);
    return;
  }
  if (node.filter == Node::Filter::Checks && node.goal.depth % 2 == 0 &&
      node.best < node.goal.beta) {
    begin_other_defences(node);
    return;
  }
  if (node.phase == Node::Phase::Moves && node.goal.depth > 0 && node.moves_tried > 0) {
    store(node);
    learn(node);
    correct(node);
  }
  if (ply_ == 0) {
    close_root(node);
  } else {
    leave(node);
  }
}

void Context::store(const Node& node) {
  const std::uint64_t below = (nodes_ - node.nodes_before) % (1U << Node::kNodeCountBits);
  // A root with a list of moves has no score that another job could use.
  if (!proves_mate_ && (ply_ > 0 ? below >= margins::kLeastStoredNodes : root_moves_ == 0)) {
    const TableEntry entry = {key_of(node), node.best_move ? node.best_move : node.hash_move,
                              node.best, node.goal.depth, bound_of(node)};
    table_.store(entry.without_mate(), node.way, slice_);
  }
}

/// The closing pass gives the bonus, and each malus takes one more.
void Context::learn(Node& node) {
  if (vindicates_last_move(node)) {
    const Node& parent = stack_[ply_ - 1];
    const Move move = parent.attempt.move.move();
    history_.update(parent.board.mover(), parent.board.kind_at(move.from()), move.to(),
                    margins::history_bonus(node.goal.depth) / 2);
  }
  if (!cut_off_quietly(node)) {
    return;
  }
  if (ply_ > 0 && uses(Technique::Killers)) {
    std::array<Move, 2>& killers = stack_[ply_ - 1].child_killers;
    killers = {node.best_move, killers[0] == node.best_move ? killers[1] : killers[0]};
  }
  if (uses(Technique::History)) {
    const Color mover = node.board.mover();
    const int bonus = margins::history_bonus(node.goal.depth);
    history_.update(mover, node.board.kind_at(node.best_move.from()), node.best_move.to(), bonus);
    owed_ = node.quiet_count;
    punished_ = owed_ > 0 ? &node : nullptr;
  }
}

void Context::give_malus() {
  const int tried = punished_->quiets_tried[owed_];
  history_.update(punished_->board.mover(), static_cast<Kind>(tried / 64), tried % 64,
                  -margins::history_bonus(punished_->goal.depth));
  punished_ = owed_ > 0 ? punished_ : nullptr;
}

/// A capture or a mate is no error of the evaluation's, nor is a bound that leaves room for it.
void Context::correct(const Node& node) {
  const Position& board = node.board;
  const Bound bound = bound_of(node);
  const bool captures =
      node.best_move && contains(board.pieces(!board.mover()), node.best_move.to());
  if (uses(Technique::Correction) && !node.in_check && !captures &&
      std::abs(node.best) < wire::kMaxTableScore &&
      bound != (node.best > node.eval ? Bound::Upper : Bound::Lower)) {
    correction_.update(node.correction_keys, board.mover(), node.goal.depth,
                       plain(node.best) - plain(node.eval), static_cast<std::uint8_t>(nodes_));
  }
}

void Context::leave(Node& node) {
  if (node.mark != 0) {
    table_.set_busy(node.mark, false);
  }
  returned_ = -node.best;
  --ply_;
  task_ = Task::Receive;

  // A parent that this score ends, and that has nothing to store, closes in the same pass.
  Node& parent = stack_[ply_];
  const bool cuts_off = returned_ >= parent.goal.beta;
  const bool ends = proves_mate_ ? node.goal.depth % 2 == 1 && cuts_off
                                 : parent.goal.depth == 0 && !parent.pv() && parent.mark == 0 &&
                                       (cuts_off || parent.cursor.empty());
  if (ends && ply_ > 0) {
    take_score(parent, returned_);
    if (proves_mate_) {
      learn(parent);
    }
    returned_ = -parent.best;
    --ply_;
  }
}

}  // namespace quadrille::lane
