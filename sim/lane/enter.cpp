// What the pass that makes a node decides about it, from its scan, its evaluation and one probe.

#include <algorithm>
#include <bit>
#include <utility>

#include "chess/stalemate.hpp"
#include "lane/context.hpp"
#include "lane/margins.hpp"
#include "quadrille/draws.hpp"

namespace quadrille::lane {
namespace {

bool is_certain(Score score) { return std::abs(score) >= wire::kMaxTableScore; }

/// An entry keeps no promotion, so a pawn is taken to become a queen.
Move completed(const Position& board, Move move) {
  return move && contains(kBackRanks, move.to()) && board.kind_at(move.from()) == Pawn
             ? Move(move.from(), move.to(), Queen)
             : move;
}

/// Ends a node that has a score.
bool leaf(Node& node, Score score) {
  node.best = score;
  return true;
}

}  // namespace

bool Context::enter(Node& parent, Node& child) {
  const int ply = ply_ + 1;
  const bool null_move = parent.phase == Node::Phase::NullMove;
  nodes_ += repeats_ ? 0 : 1;
  const std::optional<Sdram::Fetch> fetched = std::exchange(fetch_, std::nullopt);
  child.key = DeepenJob::game_key(key_of(child));
  child.plies_since_null = null_move ? 0 : parent.plies_since_null + 1;
  if (parent.pv() && ply <= wire::kMaxLineMoves) {
    lines_[ply].length = 0;
  }
  if (is_decided_by_rule(parent, child)) {
    return true;
  }

  // Mate distance pruning.
  Goal& goal = child.goal;
  if (mated_at(ply) >= goal.beta || mates_at(ply + 1) <= goal.alpha) {
    return leaf(child, mated_at(ply) >= goal.beta ? goal.beta : goal.alpha);
  }

  // Either entry may cut off, but the deep way's guides the search.
  Table::Found found = proves_mate_ ? Table::kNothing : table_.probe(key_of(child), slice_);
  if (fetched && fetched->entry.depth > found[0]->depth) {
    found[0] = &fetched->entry;
  }
  if (uses(Technique::Table) && !child.pv() &&
      child.board.halfmove_clock() <= margins::kLastTableClock) {
    for (const Entry* const entry : found) {
      if (entry->holds_for(goal.alpha, goal.beta) && entry->depth >= goal.depth) {
        return leaf(child, entry->score);
      }
    }
  }

  if (!proves_mate_) {
    evaluate(parent, child);
    if (ply == kPlies - 1) [[unlikely]] {
      return leaf(child, graded(child.accumulator.score));
    }
    if (goal.depth == 0 && child.eval >= goal.beta) {
      return leaf(child, child.eval);
    }
  }

  child.best = -kInfinity;
  child.best_move = {};
  child.hash_move = completed(child.board, found[0]->move ? found[0]->move : found[1]->move);
  child.killers = parent.child_killers;
  child.child_killers = {};
  child.singular = false;
  child.hash_extension = 0;
  child.double_extensions = parent.double_extensions + (parent.attempt.doubly_extended ? 1 : 0);
  child.quiescence_plies = parent.goal.depth == 0 ? parent.quiescence_plies + 1 : 0;
  child.end_of_deferred = child.next_deferred = parent.end_of_deferred;
  if (proves_mate_) {
    return enter_mate_search(child);
  }
  if (goal.depth == 0) {
    return enter_quiescence(child);
  }
  // Each further ply of luck is half as likely.
  child.way =
      table_.way_for(key_of(child), slice_, goal.depth, std::countr_zero(nodes_ | 1U << 9U));
  child.nodes_before = nodes_ % (1U << Node::kNodeCountBits);
  return enter_full_width(child, found, !fetched);
}

/// Checkmate, stalemate and draws.
bool Context::is_decided_by_rule(const Node& parent, Node& child) {
  const Position& board = child.board;
  bool drawn = board.halfmove_clock() >= kFiftyMovePlies || is_dead(board) || is_repetition(child);
  if (child.in_check || may_be_stalemate(board)) {
    child.cursor.scan(board, Cursor::Scope::All);
    // In a mate search, the attacker's own mate is only a failure.
    if (child.cursor.empty() && child.in_check && (!proves_mate_ || child.goal.depth % 2 == 0)) {
      return leaf(child, mated_at(ply_ + 1));
    }
    drawn = drawn || child.cursor.empty();
  }
  if (drawn && grades_draws_) {
    evaluate(parent, child);
    return leaf(child, Evaluator::draw_score(child.accumulator));
  }
  return drawn && leaf(child, kDraw);
}

/// As on the host, the root and the game's positions must stand a third time.
bool Context::is_repetition(const Node& child) const {
  const int ply = ply_ + 1;
  const int reach = std::min<int>(child.plies_since_null, child.board.halfmove_clock());
  if (has_game_keys_ && reach == ply && std::ranges::count(team_->job->game_keys, child.key) != 0) {
    return true;
  }
  // The shortest mate repeats nothing, so a proof runs no risk of a collision.
  const int most = proves_mate_ ? 0 : std::min({reach, ply - 1, wire::kRememberedPlies});
  for (int back = 4; back <= most; back += 2) {
    if (stack_[ply - back].key == child.key) {
      return true;
    }
  }
  return false;
}

void Context::evaluate(const Node& parent, Node& child) {
  child.correction_keys = parent.correction_keys;
  if (parent.phase == Node::Phase::NullMove) {
    evaluator_->play_null(parent.accumulator, parent.board, child.accumulator);
    child.correction_keys.pass();
  } else {
    evaluator_->play(parent.accumulator, parent.board, parent.attempt.move, child.accumulator);
    child.correction_keys.play(parent.board, parent.attempt.move);
  }
  child.eval = static_eval(child);
}

Score Context::static_eval(const Node& node) const {
  const Score correction =
      uses(Technique::Correction) ? correction_.of(node.correction_keys, node.board.mover()) : 0;
  return node.in_check ? -kInfinity : graded(node.accumulator.score + correction);
}

bool Context::enter_quiescence(Node& child) {
  child.phase = Node::Phase::Moves;
  child.filter = Node::Filter::None;
  child.hash_due = false;
  child.killers_due = 0;
  child.moves_tried = child.quiet_count = 0;
  if (child.in_check) {
    return false;
  }
  child.best = child.eval;
  child.goal.alpha = std::max(child.goal.alpha, child.eval);
  const Position& board = child.board;
  child.cursor.scan(board, Cursor::Scope::Noisy);
  if (uses(Technique::Futility)) {
    // Delta pruning. A capture that it drops counts at the most that it was expected to score.
    const Score need = child.goal.alpha - child.eval - margins::kDelta;
    const auto squares_of = [&](Kind victim) {
      return board.pieces(victim) | (victim == Pawn ? ~board.occupied() : 0);
    };
    Bitboard worthy = 0;
    for (const Kind victim : {Pawn, Knight, Bishop, Rook, Queen}) {
      worthy |= kSeeValue[victim] > need ? squares_of(victim) : 0;
    }
    const Bitboard dropped = child.cursor.keep_captures_of(worthy);
    for (const Kind victim : {Pawn, Knight, Bishop, Rook, Queen}) {
      if ((dropped & squares_of(victim)) != 0) {
        child.best = child.eval + kSeeValue[victim] + margins::kDelta;
      }
    }
  }
  if (uses(Technique::PawnThreats)) {
    child.cursor.drop_pawn_guarded_captures(board);
  }
  if (uses(Technique::Exchanges)) {
    child.cursor.drop_lone_captures(board);
  }
  return child.cursor.empty();
}

bool Context::enter_full_width(Node& child, Table::Found found, bool may_fetch) {
  const Entry& entry = *found[found[0]->bound != Bound::None ? 0 : 1];
  const int ply = ply_ + 1;
  Goal& goal = child.goal;
  const bool trusted = uses(Technique::Table) && entry.bound != Bound::None;
  child.improving = ply >= 2 && child.eval > stack_[ply - 2].eval;

  // RFP, razoring and the null move prune the whole node, by how far its evaluation exceeds beta.
  const bool prunable = !child.pv() && !child.in_check && !is_certain(goal.beta);
  const bool refined = trusted && entry.holds_for(child.eval, child.eval);
  const Score excess = (refined ? entry.score : child.eval) - goal.beta;
  if (prunable) {
    if (uses(Technique::Futility) && goal.depth <= margins::kPruningDepth &&
        excess >=
            margins::kRfpPerPly * goal.depth - (child.improving ? margins::kRfpImproving : 0)) {
      return leaf(child, goal.beta + excess / 2);
    }
    if (uses(Technique::Futility) && goal.depth <= margins::kRazoringDepth &&
        child.eval < goal.beta && -excess > margins::kRazoringPerPly * goal.depth) {
      goal.depth = 0;
      return enter_quiescence(child);
    }
  }
  if (may_fetch) {
    fetch_ = table_.fetch(key_of(child), slice_, goal.depth, found);
    if (fetch_) {
      task_ = Task::Await;
      return false;
    }
  }
  const bool null_move = prunable && uses(Technique::NullMove) && excess >= 0 &&
                         goal.depth >= margins::kNullMoveDepth && child.plies_since_null > 0 &&
                         has_pieces(child.board);
  null_reduction_ = margins::null_move_reduction(goal.depth, excess);

  if (child.hash_move) {
    child.table_score = entry.score;
    child.singular = uses(Technique::SingularExtension) && trusted && entry.bound != Bound::Upper &&
                     goal.depth >= margins::kSingularDepth &&
                     entry.depth >= goal.depth - margins::kSingularSlack &&
                     ply < 2 * iteration_.depth;
  } else if (uses(Technique::Reductions) && goal.depth >= margins::kIirDepth &&
             goal.type != NodeType::All) {
    --goal.depth;
  }

  if (null_move) {
    child.phase = Node::Phase::NullMove;
    task_ = Task::NullMove;
    return false;
  }
  begin_moves(child);
  return !child.singular && child.cursor.empty();
}

/// The attacker moves at odd depths. All but its mate scores 0.
bool Context::enter_mate_search(Node& child) {
  const bool attacks = child.goal.depth % 2 == 1;
  if (child.goal.depth == 0 || (attacks && child.goal.beta <= kDraw)) {
    return leaf(child, kDraw);
  }
  begin_moves(child);
  return false;
}

/// Starts the node's moves, or before that its singular search: the others against a bound just
/// below the hash move's score.
void Context::begin_moves(Node& node) {
  Goal& goal = node.goal;
  node.phase = node.singular ? Node::Phase::Singular : Node::Phase::Moves;
  if (node.singular) {
    node.saved_goal = goal;
    const Score beta = node.table_score - 3 * goal.depth / 2;
    goal = {beta - 1, beta, (goal.depth - 1) / 2, node.pv() ? NodeType::All : goal.type};
  }
  node.cursor.scan(node.board, Cursor::Scope::All);
  node.filter = Node::Filter::None;
  node.hash_due = node.hash_move && !node.singular;
  node.killers_due = 0;
  for (int index = 0; index < 2; ++index) {
    node.killers_due |=
        node.killers[index] && node.killers[index] != node.hash_move ? 1 << index : 0;
  }
  node.moves_tried = node.quiet_count = 0;

  if (proves_mate_ && goal.depth % 2 == 1) {
    node.best = kDraw;
    goal.alpha = std::max(goal.alpha, kDraw);
    if (goal.depth == 1 || team_->job->purpose == Purpose::CheckingMate) {
      node.filter = Node::Filter::SurveyDue;
    }
  } else if (proves_mate_) {
    // A check leaves the attacker few moves, so it makes the smallest proof.
    if (goal.depth >= margins::kChecksFirstDepth && (&node != stack_.data() || root_moves_ == 0)) {
      node.filter = Node::Filter::SurveyDue;
    }
  } else if (const auto bound = futility_bound(node, goal.depth); bound && !node.pv()) {
    node.best = *bound;
    drop_quiet_moves(node);
  }
}

/// No check has saved the defender, so the array scans the node again for its other moves.
void Context::begin_other_defences(Node& node) {
  begin_moves(node);
  node.filter = Node::Filter::Others;
  owed_ += kRescanPasses;
}

/// If the other moves failed, the hash move is extended. If one beat beta too, that is a multi-cut.
void Context::end_singular_search(Node& node) {
  const Score beta = node.goal.beta;
  const Score others = node.best;
  node.goal = node.saved_goal;
  if (others < beta) {
    const bool twice = !node.pv() && beta - others > margins::kDoubleExtension &&
                       node.double_extensions < margins::kMostDoubleExtensions;
    node.hash_extension = twice ? 2 : 1;
  } else if (beta >= node.goal.beta && !node.pv() && !is_certain(node.goal.beta)) {
    node.best = beta;
    leave(node);
    return;
  } else if (node.table_score >= node.goal.beta || node.goal.type == NodeType::Cut) {
    node.hash_extension = -1;
  }
  node.singular = false;
  node.best = -kInfinity;
  node.best_move = {};
  node.end_of_deferred = node.next_deferred = stack_[ply_ - 1].end_of_deferred;
  begin_moves(node);
  owed_ += kRescanPasses;
}

}  // namespace quadrille::lane
