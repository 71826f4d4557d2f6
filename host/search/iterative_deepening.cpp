#include "search/iterative_deepening.hpp"

#include <algorithm>
#include <numeric>

#include "search/time_manager.hpp"

namespace quadrille {
namespace {

/// From a root in the tablebases, a draw is searched only to grade it: until an iteration ends at
/// either of these limits.
constexpr int kDeepestGrading = 12;
constexpr unsigned kGradingNodes = 20'000;
/// A move into a draw that must be claimed is searched this deeply, as if nobody would claim it.
constexpr int kDeepestPastClaim = 7;
/// If it then loses this much, it counts as a deficit of this much, and not as a draw; as a third
/// of this, if the mover was that far behind already.
constexpr Score kUnclaimedRisk = 150;

/// Scores from here on are proven, and no evaluation with a bonus comes near it.
constexpr Score kLeastProven = std::midpoint(wire::kMaxEvaluation, endgame::kLeastWinScore);

}  // namespace

SearchResult IterativeDeepening::run(bool main_thread, const Listener& listener) {
  if (start()) {
    direct_peers(0);
    for (int depth = 1; depth <= context_.control.limits().depth && iterate(depth); ++depth) {
      if (main_thread && listener) {
        listener(result());
      }
      if (main_thread) {
        decide_whether_to_stop(depth);
      }
      if (tables_have_decided(depth)) {
        break;
      }
      direct_peers(depth);
    }
  }
  return result();
}

void IterativeDeepening::direct_peers(int depth) {
  if (Peers* const peers = searcher_.peers(); peers != nullptr && !context_.control.stopped()) {
    std::vector<Move> ranked;
    std::ranges::transform(moves_, std::back_inserter(ranked),
                           [](const RootMove& root) { return root.move.move(); });
    peers->direct(ranked, depth);
  }
}

/// Leaves a result that stands however soon the search stops. False if the game is over.
bool IterativeDeepening::start() {
  const Limits& limits = context_.control.limits();
  for (const FlaggedMove move : searcher_.root_moves()) {
    if (limits.root_moves.empty() || std::ranges::count(limits.root_moves, move.move()) != 0) {
      RootMove& root = moves_.emplace_back(RootMove{.move = move});
      root.variation = {.line = {move.move()},
                        .score = searcher_.evaluate_root_move(move, std::nullopt)};
      root.claim = searcher_.enters_claim(move) ? std::optional(kDraw) : std::nullopt;
    }
  }
  std::ranges::stable_sort(moves_, {}, [&](const RootMove& root) {
    return std::ranges::find(limits.root_moves, root.move.move());
  });
  multi_pv_ = std::min(limits.variations, static_cast<int>(moves_.size()));
  if (context_.in_tablebases(context_.game.position())) {
    probe_tablebases();
    return !moves_.empty();
  }
  if (context_.syzygy != nullptr && context_.syzygy->may_cover(context_.game.position())) {
    probe_syzygy();
  }
  if (limits.root_bonus) {
    has_bonuses_ = true;
    for (RootMove& root : moves_) {
      root.bonus = root.claim ? 0 : limits.root_bonus(context_.game.position(), root.move);
      root.variation.score = plus_bonus(root.variation.score, root.bonus);
    }
  }
  return !moves_.empty();
}

/// Only time or `stop` can cut this short, so a win is kept at any depth or node limit.
void IterativeDeepening::probe_tablebases() {
  SearchControl& control = context_.control;
  std::vector<FlaggedMove> moves;
  std::ranges::transform(moves_, std::back_inserter(moves), &RootMove::move);
  std::vector<endgame::ProbedMove> probed =
      context_.tablebases->probe_root(context_.game, moves, multi_pv_, [&] {
        control.account(0);
        return !control.stopped();
      });
  for (std::size_t index = 0; index < moves_.size(); ++index) {
    moves_[index].variation.score = searcher_.evaluate_root_move(moves[index], probed[index].score);
    moves_[index].probed_move = std::move(probed[index]);
  }
  std::ranges::stable_sort(moves_, std::greater(),
                           [](const RootMove& root) { return root.variation.score; });
}

void IterativeDeepening::probe_syzygy() {
  std::vector<Move> moves;
  std::ranges::transform(moves_, std::back_inserter(moves),
                         [](const RootMove& root) { return root.move.move(); });
  const std::vector<syzygy::RankedMove> ranks = context_.syzygy->rank(context_.game, moves);
  if (ranks.empty()) {
    return;
  }
  for (std::size_t index = 0; index < ranks.size(); ++index) {
    moves_[index].ranked = ranks[index];
    context_.control.count_endgame_hit();
  }
  std::ranges::stable_sort(moves_, std::greater(),
                           [](const RootMove& root) { return root.ranked.rank; });
  searcher_.stop_probing_syzygy();
}

/// UCI gives an engine no way to claim a draw, so play may go on. The safest way in ranks first.
void IterativeDeepening::rank_claims(int depth) {
  std::vector<std::pair<Score, RootMove*>> outcomes;
  for (RootMove& root : moves_) {
    if (root.claim) {
      outcomes.emplace_back(searcher_.search_past_claim(root.move, depth), &root);
    }
  }
  std::ranges::stable_sort(outcomes, std::greater(), &std::pair<Score, RootMove*>::first);
  const Score static_eval = context_.evaluator.accumulate(context_.game.position()).score;
  Score rank = kInfinity;
  for (const auto& [outcome, root] : outcomes) {
    const Score unclaimed = grades_.plain(outcome);
    const Score deficit = unclaimed <= std::min(static_eval, 0) - kUnclaimedRisk
                              ? kUnclaimedRisk
                              : kUnclaimedRisk / 3;
    rank = std::min(rank - 1, unclaimed <= -kUnclaimedRisk ? grades_.undecided(-deficit)
                                                           : grades_.draw(outcome));
    root->claim = rank;
  }
}

bool IterativeDeepening::iterate(int depth) {
  if (depth <= kDeepestPastClaim) {
    rank_claims(depth);
  }
  const std::vector<RootMove> before = moves_;
  for (auto slot = moves_.begin(); slot != moves_.begin() + multi_pv_; ++slot) {
    aspiration_search(slot, depth);
    if (context_.control.stopped()) {
      // MultiPV lines can be compared only if they come from one iteration, and a loss is proven
      // only once every move has been searched.
      if ((multi_pv_ > 1 && depth > 1) ||
          moves_.front().variation.score <= -endgame::kLeastWinScore) {
        moves_ = before;
      }
      return false;
    }
    std::ranges::stable_sort(moves_.begin(), slot + 1, std::greater(), [](const RootMove& root) {
      return std::pair(root.ranked.rank, root.variation.score);
    });
  }
  return true;
}

/// Brings the best of the moves from `slot` on into it, through aspiration windows that widen until
/// one holds its score. An edge among the mates opens fully, so a mate is never a mere bound.
void IterativeDeepening::aspiration_search(Slot slot, int depth) {
  const auto below = [this](Score score, Score margin) {
    const Score edge = grades_.plus(score, -margin);
    return is_mate(score) || is_mate(edge) ? -kInfinity : edge;
  };
  const auto above = [&](Score score, Score margin) { return -below(-score, margin); };
  const bool aspires = context_.features.has(Feature::Aspiration) &&
                       depth >= context_.parameters.aspiration_min_depth;
  Score margin = context_.parameters.aspiration_window;
  Score alpha = aspires ? below(slot->variation.score, margin) : -kInfinity;
  Score beta = aspires ? above(slot->variation.score, margin) : kInfinity;
  for (int fail_highs = 0;;) {
    // Each fail high is searched again a ply less deeply.
    const Score score = search_root(slot, depth, std::min(fail_highs, 3), alpha, beta);
    if (context_.control.stopped() || (score > alpha && score < beta)) {
      return;
    }
    margin *= 2;
    if (score <= alpha) {
      alpha = below(score, margin);
      fail_highs = 0;
    } else {
      fail_highs = is_mate(score) ? 0 : fail_highs + 1;
      beta = above(score, margin);
    }
  }
}

/// The best move so far goes first, so even an unfinished search can only improve the result.
Score IterativeDeepening::search_root(Slot slot, int depth, int reduction, Score alpha,
                                      Score beta) {
  Node node = {.ply = 0, .depth = depth - reduction, .window = {alpha, beta}, .type = NodeType::Pv};
  while (node.best < beta && slot + node.moves_tried != moves_.end() && !searcher_.stopped() &&
         slot[node.moves_tried].ranked.rank == slot->ranked.rank) {
    const Slot root = slot + node.moves_tried;
    const std::uint64_t nodes_before = searcher_.nodes();
    const Score found = root->probed_move
                            ? searcher_.grade_root_move(node, root->move, root->probed_move->score)
                            : search_with_bonus(node, root->move, root->bonus, slot->bonus);
    const Score score = root->claim ? plus_bonus(*root->claim, 0) : found;
    root->nodes += searcher_.nodes() - nodes_before;
    if (searcher_.stopped()) {
      break;
    }
    node.best = std::max(node.best, score);
    if (score > node.window.alpha) {
      node.window.alpha = score;
      Variation& variation = root->variation;
      if (score < beta) {
        variation.line.resize(1);
        std::ranges::copy(searcher_.pv_after_root_move(), std::back_inserter(variation.line));
      }
      variation.score = std::min(score, beta);
      variation.lower_bound = score >= beta;
      variation.depth = depth;
      std::rotate(slot, root, root + 1);
    }
  }
  return node.best;
}

/// Bonuses are plain centipawns. So with them, it is they that choose among draws, and not grades.
Score IterativeDeepening::plus_bonus(Score score, Score bonus) const {
  return has_bonuses_ && std::abs(score) < kLeastProven ? grades_.plus(score, bonus) : score;
}

/// The move is searched in a window that lies lower by its bonus, so the choice costs few more
/// nodes than a plain search. Alpha is never above the leader's true score: that would prune more
/// than a plain search does, and could hide a mate.
Score IterativeDeepening::search_with_bonus(Node& root, FlaggedMove move, Score bonus,
                                            Score leaders_bonus) const {
  if (!has_bonuses_) {
    return searcher_.search_root_move(root, move);
  }
  Node shifted = root;
  ++root.moves_tried;
  shifted.window = {plus_bonus(root.window.alpha, -std::max(bonus, leaders_bonus)),
                    plus_bonus(root.window.beta, -bonus)};
  return plus_bonus(searcher_.search_root_move(shifted, move), bonus);
}

bool IterativeDeepening::tables_have_decided(int depth) const {
  return context_.in_tablebases(context_.game.position()) &&
         (std::abs(moves_.front().variation.score) > kDrawBand || depth >= kDeepestGrading ||
          searcher_.nodes() >= kGradingNodes);
}

/// MultiPV lines are for comparing, so each must have had the depth to show a shorter mate.
bool IterativeDeepening::has_found_mates(int depth) const {
  const std::optional<int> moves = context_.control.limits().mate;
  return moves && moves_[multi_pv_ - 1].variation.score >=
                      mates_at(std::min(2 * *moves - 1, multi_pv_ > 1 ? depth + 2 : kMaxPly));
}

void IterativeDeepening::decide_whether_to_stop(int depth) {
  // Reductions can hide a shorter mate until the search is well past this one's length.
  constexpr int kPliesPastMate = 6;
  SearchControl& control = context_.control;
  const RootMove& best = moves_.front();
  const Score score = best.variation.score;
  if (has_found_mates(depth)) {
    control.satisfy();
  }
  const bool decided =
      moves_.size() == 1 || (is_mate(score) && depth >= kMate - std::abs(score) + kPliesPastMate);
  const double share = static_cast<double>(best.nodes) / static_cast<double>(searcher_.nodes());
  searcher_.report_nodes();
  control.end_iteration(decided && depth > 1 ? 0 : soft_limit_scale(share, context_.parameters));
}

/// With a plain score, and with the rest of a mate that the endgame tables found.
Variation IterativeDeepening::reported(const RootMove& root) const {
  Variation variation = root.variation;
  variation.score = root.claim ? kDraw : grades_.plain(plus_bonus(variation.score, -root.bonus));
  // Moves that rank lower were not searched, and may put a mate off for longer.
  if (variation.score <= -kMateBound && root.ranked.rank > moves_.back().ranked.rank) {
    variation.score = -endgame::kWinScore;
  }
  if (const auto wdl = root.ranked.wdl) {
    const int sign = (wdl == syzygy::Wdl::Win ? 1 : 0) - (wdl == syzygy::Wdl::Loss ? 1 : 0);
    if (sign * variation.score < kMateBound) {
      variation.score = sign * endgame::kWinScore;
      variation.lower_bound = false;
    }
  }
  if (root.probed_move && is_mate(variation.score)) {
    variation.line = root.probed_move->line;
  } else if (context_.tablebases != nullptr && is_mate(variation.score)) {
    Position end = context_.game.position();
    for (const Move move : variation.line) {
      end.play(move);
    }
    const int plies_left =
        kMate - std::abs(variation.score) - static_cast<int>(variation.line.size());
    if (context_.in_tablebases(end) &&
        kMate - std::abs(context_.tablebases->score(end)) == plies_left) {
      std::ranges::copy(context_.tablebases->best_line(end), std::back_inserter(variation.line));
    }
  }
  return variation;
}

SearchResult IterativeDeepening::result() {
  searcher_.report_nodes();
  SearchResult result;
  if (moves_.empty()) {
    result.score = context_.game.position().checkers() != 0 ? mated_at(0) : kDraw;
  } else {
    static_cast<Variation&>(result) = reported(moves_.front());
  }
  for (int index = 1; index < multi_pv_ && moves_[index].variation.depth > 0; ++index) {
    result.runners_up.push_back(reported(moves_[index]));
  }
  std::ranges::stable_sort(result.runners_up, std::greater(), &Variation::score);
  searcher_.report(result);
  result.nodes = context_.control.nodes();
  result.endgame_hits = context_.control.endgame_hits();
  result.elapsed = context_.control.elapsed();
  return result;
}

}  // namespace quadrille
