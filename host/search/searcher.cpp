#include "search/searcher.hpp"

#include <algorithm>
#include <utility>

#include "search/move_source.hpp"

namespace quadrille {
namespace {

void ask_for(GenerateJob& job, Mode mode, Move hash_move = {}, std::array<Move, 2> killers = {}) {
  job.mode = mode;
  job.hash_move = hash_move;
  job.killers = killers;
}

}  // namespace

void Searcher::Line::assign(Move first, const Line& rest) {
  moves_[0] = first;
  std::ranges::copy(rest.moves(), moves_.begin() + 1);
  length_ = rest.length_ + 1;
}

Searcher::Searcher(const SearchShared& shared, Strand& strand)
    : shared_(shared),
      strand_(strand),
      stack_(kMaxPly + 1),
      keys_(shared.game.keys().begin(), shared.game.keys().end()),
      root_index_(static_cast<int>(keys_.size()) - 1) {
  keys_.resize(keys_.size() + kMaxPly);
  stack_[0].job.position = shared.game.position();
  stack_[0].sums = shared.evaluator.accumulate(shared.game.position());
}

std::pair<std::vector<FlaggedMove>, bool> Searcher::root_moves() {
  GenerateJob job;
  job.position = shared_.game.position();
  if (const auto entry = shared_.table.probe(job.position.key(), 0)) {
    job.hash_move = entry->move;
  }
  std::vector<FlaggedMove> moves;
  do {
    job.skip = static_cast<int>(moves.size());
    ++jobs_;
    strand_.run(job, Strand::Need::Essential);
    moves.insert(moves.end(), job.moves().begin(), job.moves().end());
  } while (job.found == job.count);
  return {moves, job.in_check};
}

Score Searcher::search_root_move(FlaggedMove move, int depth, Score alpha, Score beta) {
  return search_move(0, move, depth, alpha, beta);
}

Score Searcher::glance(FlaggedMove move) const {
  return -Evaluator::score(shared_.evaluator.after(stack_[0].sums, stack_[0].job.position, move));
}

void Searcher::account() {
  shared_.control.account(std::exchange(unaccounted_, 0));
  allowance_ = shared_.control.allowance();
}

void Searcher::make(int ply, FlaggedMove move) {
  const Node& parent = stack_[ply];
  Node& child = stack_[ply + 1];
  child.job.position = parent.job.position;
  child.job.position.play(move.move());
  shared_.table.prefetch(child.job.position.key());
  child.sums = shared_.evaluator.after(parent.sums, parent.job.position, move);
  child.in_check = move.check();
  child.line.clear();
  keys_[root_index_ + ply + 1] = child.job.position.key();
  deepest_ply_ = std::max(deepest_ply_, ply + 1);
  if (++unaccounted_ >= allowance_) {
    account();
  }
}

/// Coming back to a position of the search is a draw at once, since the same moves could be played
/// again. One from the game, the root included, must stand for the third time.
bool Searcher::repeats(int ply) const {
  const int now = root_index_ + ply;
  const int earliest = std::max(0, now - stack_[ply].job.position.halfmove_clock());
  bool seen_in_game = false;
  for (int then = now - 4; then >= earliest; then -= 2) {
    if (keys_[then] == keys_[now] && (then > root_index_ || std::exchange(seen_in_game, true))) {
      return true;
    }
  }
  return false;
}

bool Searcher::is_draw(int ply) {
  Node& node = stack_[ply];
  if (node.job.position.halfmove_clock() < kFiftyMovePlies) {
    return repeats(ply) || is_dead(node.job.position);
  }
  // Mate on the hundredth ply still wins.
  ask_for(node.job, Mode::All);
  return !node.in_check || MoveSource(strand_, node.job, jobs_).next() != nullptr;
}

Score Searcher::search_move(int ply, FlaggedMove move, int depth, Score alpha, Score beta) {
  make(ply, move);
  if (shared_.control.stopped() || is_draw(ply + 1)) {
    return kDraw;
  }
  if (ply + 1 == kMaxPly) {
    return -Evaluator::score(stack_[ply + 1].sums);
  }
  const int left = depth > 0 && move.check() ? depth : depth - 1;
  return left > 0 ? -alpha_beta(ply + 1, left, -beta, -alpha) : -quiesce(ply + 1, -beta, -alpha);
}

Score Searcher::alpha_beta(int ply, int depth, Score alpha, Score beta) {
  Node& node = stack_[ply];
  const std::uint64_t key = node.job.position.key();
  const auto entry = shared_.table.probe(key, ply);
  // A score inside the window is searched again, because the table keeps no line to go with it.
  if (entry && entry->depth >= depth && entry->settles(alpha, beta) &&
      (entry->score <= alpha || entry->score >= beta)) {
    return entry->score;
  }

  ask_for(node.job, Mode::All, entry ? entry->move : Move{}, node.killers);
  MoveSource moves(strand_, node.job, jobs_);
  Score best = -kInfinity;
  Move best_move{};
  while (const FlaggedMove* move = moves.next()) {
    const Score score = search_move(ply, *move, depth, alpha, beta);
    if (shared_.control.stopped()) {
      return kDraw;
    }
    best = std::max(best, score);
    if (score > alpha) {
      alpha = score;
      best_move = move->move();
      node.line.assign(best_move, stack_[ply + 1].line);
    }
    if (score >= beta) {
      if (!move->noisy() && node.killers[0] != best_move) {
        node.killers = {best_move, node.killers[0]};
      }
      break;
    }
  }
  if (shared_.control.stopped()) {
    return kDraw;
  }
  if (best == -kInfinity) {
    return node.in_check ? mated_at(ply) : kDraw;
  }
  const Bound inside = best_move ? Bound::Exact : Bound::Upper;
  shared_.table.store(key, ply, {best_move, best, depth, best >= beta ? Bound::Lower : inside});
  return best;
}

Score Searcher::quiesce(int ply, Score alpha, Score beta) {
  Node& node = stack_[ply];
  Score best = node.in_check ? mated_at(ply) : Evaluator::score(node.sums);
  if (best >= beta) {
    return best;
  }
  alpha = std::max(alpha, best);

  ask_for(node.job, node.in_check ? Mode::All : Mode::Captures);
  MoveSource moves(strand_, node.job, jobs_);
  while (const FlaggedMove* move = moves.next()) {
    const Score score = search_move(ply, *move, 0, alpha, beta);
    if (score >= beta || shared_.control.stopped()) {
      return score;
    }
    best = std::max(best, score);
    if (score > alpha) {
      alpha = score;
      node.line.assign(move->move(), stack_[ply + 1].line);
    }
  }
  return best;
}

}  // namespace quadrille
