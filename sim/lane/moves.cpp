// Which move a pass picks, and whether it is pruned, deferred, reduced or extended.

#include <algorithm>
#include <utility>

#include "lane/context.hpp"
#include "lane/margins.hpp"

namespace quadrille::lane {
namespace {

bool may_prune_moves(const Node& node) {
  return node.goal.depth <= margins::kPruningDepth && !node.in_check && node.avoids_loss();
}

bool underpromotes(FlaggedMove move) {
  return move.move().promotion() != NoKind && move.move().promotion() != Queen;
}

/// Whether the move that has been made is one that the node is looking for just now.
bool passes_filter(const Node& node, bool check) {
  const Attempt& attempt = node.attempt;
  switch (node.filter) {
    case Node::Filter::None: return true;
    case Node::Filter::Checks: return check;
    case Node::Filter::Others: return !check;
    default:
      return check || attempt.move.noisy() || attempt.deferred ||
             attempt.move.move() == node.hash_move;
  }
}

bool choose(Node& node, Move move, int level, bool hint) {
  node.attempt = {.move = flagged(node.board, move),
                  .level = static_cast<std::uint8_t>(level),
                  .place = node.moves_tried,
                  .hint = hint};
  return true;
}

}  // namespace

/// Sets the node's attempt. False if the pass gives no move: it was a survey, or refused a hint, or
/// found one again.
bool Context::pick(Node& node) {
  Cursor& cursor = node.cursor;
  const Position& board = node.board;
  const bool noisy_first = cursor.has_noisy();
  if (node.filter == Node::Filter::SurveyDue && (proves_mate_ || !(node.hash_due || noisy_first))) {
    cursor.keep_checks(board, proves_mate_);
    node.filter = proves_mate_ ? Node::Filter::Checks : Node::Filter::QuietChecks;
    return false;
  }
  if (std::exchange(node.hash_due, false)) {
    return cursor.take_hint(board, node.hash_move, true) &&
           choose(node, node.hash_move, Cursor::kUsualLevel, true);
  }
  if (ply_ == 0 && next_root_move_ < root_moves_) [[unlikely]] {
    const Move move = team_->job->root_moves[next_root_move_++];
    return move != node.hash_move && cursor.take_hint(board, move, true) &&
           choose(node, move, Cursor::kUsualLevel, false);
  }
  const bool listed = ply_ == 0 && next_root_move_ > 0;
  // Quiescence takes no hints, so it finds none again.
  const Move hash_move = node.goal.depth > 0 ? node.hash_move : Move{};
  if (noisy_first && !listed) {
    const Move move = cursor.next_noisy(board, node.goal.depth > 0 || node.in_check);
    return move != hash_move && choose(node, move, Cursor::kUsualLevel, false);
  }
  if (cursor.has_quiet() && !listed) {
    if (node.killers_due != 0) {
      const Move killer = node.killers[(node.killers_due & 1U) != 0 ? 0 : 1];
      node.killers_due &= node.killers_due - 1;
      return cursor.take_hint(board, killer, false) &&
             choose(node, killer, Cursor::kUsualLevel, true);
    }
    const auto [move, level] =
        cursor.next_quiet(board, proves_mate_ ? History::kBlank : history_.levels(board.mover()),
                          {uses(Technique::PawnThreats), uses(Technique::Escapes)});
    const bool given = node.goal.depth > 0 &&
                       (move == hash_move || move == node.killers[0] || move == node.killers[1]);
    return !given && choose(node, move, level, false);
  }
  const Deferred& deferred = deferred_[node.next_deferred++];
  choose(node, deferred.move, deferred.level, false);
  node.attempt.place = deferred.place;
  node.attempt.deferred = true;
  return true;
}

/// For a move that has just been made. Gives its reduction, unless it is pruned or deferred.
std::optional<int> Context::admit(Node& node, Node& child) {
  Attempt& attempt = node.attempt;
  const FlaggedMove move = attempt.move;
  const int depth = node.goal.depth;
  const bool check = child.in_check;
  if (!passes_filter(node, check)) {
    return std::nullopt;
  }

  // The card always has the exchange. The model works it out only where it can matter.
  const bool prunable = ply_ > 0 && !check && may_prune_moves(node);
  const bool weighs = (check && uses(Technique::CheckExtension)) ||
                      (uses(Technique::Exchanges) && (prunable || move.noisy()));
  const int exchange = weighs ? two_ply_exchange(node.board, move, child.board) : 0;
  const bool losing =
      underpromotes(move) || (move.noisy() && uses(Technique::Exchanges) && exchange < 0);
  const bool late = losing || !move.noisy();
  const int reduction = late ? reduction_of(node, check) : 0;
  if (late && prunable && prunes(node, reduction, exchange)) {
    return std::nullopt;
  }

  const int singular = move.move() == node.hash_move ? node.hash_extension : 0;
  const bool extended =
      check && uses(Technique::CheckExtension) && exchange >= 0 && ply_ < 2 * iteration_.depth;
  attempt.depth = std::clamp(depth - 1 + (singular != 0 ? singular : static_cast<int>(extended)), 0,
                             wire::kMaxDeepenDepth);
  attempt.doubly_extended = singular == 2;
  const bool first = node.moves_tried == 0;
  if (!attempt.deferred) {
    node.moves_tried = std::min(node.moves_tried + 1, 63);
  }
  if (uses(Technique::LateMoves) && ply_ > 0 && may_prune_moves(node) &&
      node.moves_tried > margins::late_move_count(depth, node.improving)) {
    drop_quiet_moves(node);
  }

  // Young brothers wait: the first move is searched whoever else is on it.
  child.mark = 0;
  if (uses(Technique::Deferring) && depth >= margins::kDeferringDepth && !first) {
    const std::uint32_t mark = Table::mark_of(key_of(child), depth, team_->job->age);
    if (!table_.is_busy(mark)) {
      child.mark = mark;
    } else if (defer(node)) {
      return std::nullopt;
    }
  }

  const auto narrow = node.pv() && !first ? Attempt::Kind::NullWindow : Attempt::Kind::Last;
  attempt.kind = reduction > 0 ? Attempt::Kind::Reduced : narrow;
  return reduction;
}

std::optional<int> Context::admit_in_quiescence(Node& node, Node& child) {
  const FlaggedMove move = node.attempt.move;
  if (node.avoids_loss()) {
    if (uses(Technique::Futility) && !move.noisy()) {
      node.cursor.drop_quiet();
      return std::nullopt;
    }
    if (uses(Technique::Futility) && underpromotes(move)) {
      return std::nullopt;
    }
    // Only recaptures from here on, so that a board full of queens comes to rest.
    if (uses(Technique::Futility) && node.quiescence_plies >= margins::kRecapturePly &&
        move.move().to() != stack_[ply_ - 1].attempt.move.move().to()) {
      return std::nullopt;
    }
    const int risk = kSeeValue[node.board.kind_at(move.move().from())];
    if (uses(Technique::Exchanges) && risk > kSeeValue[victim_of(node.board, move)] &&
        two_ply_exchange(node.board, move, child.board) < 0) {
      return std::nullopt;
    }
  }
  node.moves_tried = 1;
  child.mark = 0;
  return 0;
}

/// Late move reductions (LMR), in plies.
int Context::reduction_of(const Node& node, bool check) const {
  constexpr int kPly = 16;
  const Attempt& attempt = node.attempt;
  const int depth = node.goal.depth;
  if (!uses(Technique::Reductions) || depth < margins::kLmrDepth ||
      attempt.place < (node.pv() ? 2 : 1)) {
    return 0;
  }
  int reduction = margins::kReductions[depth][std::min<int>(attempt.place, 31)];
  reduction += node.goal.type == NodeType::Cut ? margins::kLmrCutNode : 0;
  reduction += node.improving ? 0 : margins::kLmrNotImproving;
  reduction -= (node.pv() ? kPly : 0) + (check ? kPly : 0);
  reduction -= attempt.move.noisy() || attempt.hint ? kPly : 0;
  reduction -= History::value_of(attempt.level) / 5;
  return std::clamp(reduction / kPly, 0, depth - 2);
}

/// The most that a quiet move is expected to score with `depth` left, if that cannot raise alpha.
std::optional<Score> Context::futility_bound(const Node& node, int depth) const {
  const Score bound = node.eval + margins::kFutilityBase + margins::kFutilityPerPly * depth;
  return uses(Technique::Futility) && node.goal.depth <= margins::kPruningDepth && !node.in_check &&
                 bound <= node.goal.alpha && node.goal.alpha < wire::kMaxTableScore
             ? std::optional(bound)
             : std::nullopt;
}

/// Futility, history and SEE pruning. Quiet moves come best first, so one that fails either of the
/// first two takes the rest with it.
bool Context::prunes(Node& node, int reduction, int exchange) {
  const Attempt& attempt = node.attempt;
  const int depth = node.goal.depth;
  if (attempt.move.noisy()) {
    return uses(Technique::Exchanges) && exchange < -margins::kSeeNoisyPerPly * depth;
  }
  const auto bound = futility_bound(node, depth - reduction);
  if (bound || (uses(Technique::LateMoves) &&
                History::value_of(attempt.level) < -margins::kHistoryPruningPerPly * (depth + 1))) {
    node.best = std::max(node.best, bound.value_or(-kInfinity));
    if (!attempt.hint) {
      drop_quiet_moves(node);
    }
    return true;
  }
  return uses(Technique::Exchanges) && exchange < -margins::kSeeQuietPerPly * (depth - reduction);
}

/// Puts the attempt after the node's other moves, if there is room.
bool Context::defer(Node& node) {
  const Attempt& attempt = node.attempt;
  if (attempt.deferred || node.end_of_deferred == kDeferredMoves) {
    return false;
  }
  deferred_[node.end_of_deferred++] = {attempt.move.move(), attempt.place, attempt.level};
  return true;
}

/// All of them, or after a survey all but the checks.
void Context::drop_quiet_moves(Node& node) const {
  if (!uses(Technique::QuietChecks)) {
    node.cursor.drop_quiet();
  } else if (node.filter == Node::Filter::None) {
    node.filter = Node::Filter::SurveyDue;
    node.killers_due = 0;
    node.killers = {};
  }
}

}  // namespace quadrille::lane
