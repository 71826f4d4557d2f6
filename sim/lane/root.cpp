// A context's job: its iterations, their aspiration windows, and its report.

#include <algorithm>
#include <utility>

#include "lane/context.hpp"
#include "lane/margins.hpp"

namespace quadrille::lane {
namespace {

/// A proof prunes nothing. Nor does it use the table or the history, so it starts with no sweep.
constexpr unsigned kProofTechniques = static_cast<unsigned>(Technique::Killers);
/// These read what other contexts write.
constexpr unsigned kSharedTechniques =
    static_cast<unsigned>(Technique::Deferring) | static_cast<unsigned>(Technique::Correction);

/// An edge among the mates opens fully, so that a mate is never a mere bound.
Score below(Score score, Score margin) {
  return std::abs(score) + margin >= wire::kMaxTableScore ? -kInfinity : score - margin;
}
Score above(Score score, Score margin) { return -below(-score, margin); }

}  // namespace

void Context::start(Team& team, int delay) {
  const DeepenJob& job = *team.job;
  team_ = &team;
  evaluator_ = team.evaluator;
  salt_ = job.salt;
  proves_mate_ = job.purpose >= Purpose::Mate;
  grades_draws_ = job.grade_draws && !proves_mate_;
  has_game_keys_ = !job.game_keys.empty();
  root_moves_ = job.root_moves.size();
  node_limit_ = job.node_limit == 0 ? UINT64_MAX : job.node_limit;
  techniques_ = job.techniques & (proves_mate_ ? kProofTechniques : ~0U);
  techniques_ &= job.purpose == Purpose::Shared ? ~0U : ~kSharedTechniques;
  task_ = proves_mate_ ? Task::OpenRoot : Task::Prepare;
  owed_ = delay + kRescanPasses;
  ply_ = prepared_ = 0;
  punished_ = nullptr;
  halfway_ = repeats_ = has_news_ = false;
  fetch_.reset();
  nodes_ = 0;
  iteration_ = {job.alpha, job.beta, job.first_depth, NodeType::Pv};
  margin_ = first_margin();
  report_ = {.context = job.purpose == Purpose::Shared ? index_ : 0};

  Node& root = stack_[0];
  root = {};
  root.board = job.position;
  root.in_check = root.board.checkers() != 0;
  if (!proves_mate_) {
    root.accumulator = evaluator_->accumulate(root.board);
    root.correction_keys = CorrectionKeys(root.board);
  }
}

void Context::stop() {
  if (slice_ != Table::kNoSlice) {
    table_.release(std::exchange(slice_, Table::kNoSlice));
  }
  team_ = nullptr;
}

/// Contexts whose windows differ soon search different trees.
Score Context::first_margin() const {
  const DeepenJob& job = *team_->job;
  return job.margin + (job.purpose == Purpose::Shared ? index_ % 8 : 0);
}

/// The root's accumulators take a pass for the biases and one for each square. An isolated job
/// empties its history and its slice of the table meanwhile, which takes longer. Contexts that
/// start apart soon search different trees.
void Context::prepare() {
  constexpr int kRefreshPasses = 65;
  constexpr int kStagger = 4;
  const bool isolated = team_->job->purpose == Purpose::Isolated;
  if (isolated && prepared_ == 0) {
    slice_ = index_;
    table_.reserve(slice_);
    forget_history();
  }
  table_.take_port();
  const int passes = isolated ? History::kCounters : kRefreshPasses + kStagger * index_;
  task_ = ++prepared_ < passes ? Task::Prepare : Task::OpenRoot;
}

void Context::open_root() {
  Node& root = stack_[0];
  root.goal = iteration_;
  root.eval = static_eval(root);
  root.best = -kInfinity;
  root.best_move = {};
  root.hash_move = report_.line.empty() ? Move{} : report_.line.front();
  root.end_of_deferred = root.next_deferred = 0;
  next_root_move_ = 0;
  begin_moves(root);
  owed_ += kRescanPasses - 1;
  if (root.cursor.empty()) {
    const bool mated = root.in_check && (!proves_mate_ || iteration_.depth % 2 == 0);
    const Score draw = grades_draws_ ? Evaluator::draw_score(root.accumulator) : kDraw;
    report_ = {Bound::Exact, mated ? mated_at(0) : draw, iteration_.depth, true, report_.context};
    task_ = Task::End;
  }
}

/// The move has beaten alpha.
void Context::note_root_move(const Node& root, Score score) {
  const bool inside = score < root.goal.beta;
  report_.bound = inside ? Bound::Exact : Bound::Lower;
  report_.score = score;
  report_.depth = iteration_.depth;
  report_.whole = false;
  report_.line.assign(lines_[0].moves.begin(),
                      lines_[0].moves.begin() + (inside ? lines_[0].length : 1));
  report_.line.front() = root.best_move;
  has_news_ = true;
}

void Context::close_root(const Node& root) {
  const DeepenJob& job = *team_->job;
  const Score score = root.best;
  task_ = Task::OpenRoot;
  if (score == -kInfinity) {  // no listed move is legal
    task_ = Task::End;
    return;
  }
  const bool low = score <= iteration_.alpha;
  const bool high = score >= iteration_.beta;
  if ((low || high) && job.margin != 0) {
    margin_ = std::min(2 * margin_, wire::kMaxTableScore);
    (low ? iteration_.alpha : iteration_.beta) =
        low ? below(score, margin_) : above(score, margin_);
    if (low && !report_.line.empty()) {
      // Its move stands, but no longer has the score that it had.
      report_.bound = Bound::Upper;
      report_.score = score;
      report_.depth = iteration_.depth;
      report_.whole = false;
      has_news_ = true;
    }
    return;
  }

  if (!root.best_move) {
    const Bound failed = low ? Bound::Upper : Bound::Lower;
    report_ = {low || high ? failed : Bound::Exact, score, iteration_.depth, true, report_.context};
  }
  report_.whole = true;
  has_news_ = true;
  team_->deepest = std::max(team_->deepest, iteration_.depth);
  const int step = proves_mate_ ? 2 : 1;
  if (iteration_.depth + step > job.last_depth || (proves_mate_ && is_mate(score))) {
    task_ = Task::End;
    return;
  }
  iteration_.depth += step;
  if (uses(Technique::CatchingUp)) {
    iteration_.depth = std::min(std::max(iteration_.depth, team_->deepest + 1), job.last_depth);
  }
  if (job.margin != 0) {
    const bool aspires = iteration_.depth >= margins::kAspirationDepth;
    margin_ = first_margin();
    iteration_.alpha = aspires ? below(score, margin_) : -kInfinity;
    iteration_.beta = aspires ? above(score, margin_) : kInfinity;
  }
}

void Context::end() {
  task_ = Task::End;
  team_->ended = true;
}

}  // namespace quadrille::lane
