#include "search/deepening.hpp"

#include <algorithm>

#include "search/margins.hpp"

namespace quadrille {

SearchResult Deepening::run(bool leads, const Listener& listener) {
  if (start()) {
    for (int depth = 1; depth <= shared_.control.limits().depth && iterate(depth); ++depth) {
      if (leads && listener) {
        listener(result());
      }
      if (leads) {
        judge_iteration(depth);
      }
      if (tables_have_decided(depth)) {
        break;
      }
    }
  }
  return result();
}

/// Leaves a result that stands however soon the search stops. False if the game is over.
bool Deepening::start() {
  const Limits& limits = shared_.control.limits();
  const auto [legal, in_check] = searcher_.root_moves();
  in_check_ = in_check;
  for (const FlaggedMove move : legal) {
    if (limits.root_moves.empty() || std::ranges::count(limits.root_moves, move.move()) != 0) {
      RootMove& root = moves_.emplace_back(RootMove{.move = move});
      root.variation = {.line = {move.move()}, .score = searcher_.glance(move, std::nullopt)};
      root.claim = searcher_.enters_claim(move) ? std::optional(kDraw) : std::nullopt;
    }
  }
  std::ranges::stable_sort(moves_, {}, [&](const RootMove& root) {
    return std::ranges::find(limits.root_moves, root.move.move());
  });
  variations_ = std::min(limits.variations, static_cast<int>(moves_.size()));
  if (shared_.in_endgames(shared_.game.position())) {
    consult_endgames();
  }
  return !moves_.empty();
}

/// Only time or `stop` can cut this short, so a win is kept at any depth or node limit.
void Deepening::consult_endgames() {
  SearchControl& control = shared_.control;
  std::vector<FlaggedMove> moves;
  std::ranges::transform(moves_, std::back_inserter(moves), &RootMove::move);
  std::vector<endgame::Verdict> verdicts = endgame::judge_moves(
      *shared_.endgames, shared_.game.position(), shared_.game.repeated(), moves, variations_, [&] {
        control.account(0);
        return !control.stopped();
      });
  for (std::size_t index = 0; index < moves_.size(); ++index) {
    moves_[index].variation.score = searcher_.glance(moves[index], verdicts[index].score);
    moves_[index].verdict = std::move(verdicts[index]);
  }
  std::ranges::stable_sort(moves_, std::greater(),
                           [](const RootMove& root) { return root.variation.score; });
}

/// UCI gives an engine no way to claim a draw, so play may go on. The safest way in ranks first.
void Deepening::rank_claims(int depth) {
  std::vector<std::pair<Score, RootMove*>> outcomes;
  for (RootMove& root : moves_) {
    if (root.claim) {
      outcomes.emplace_back(searcher_.play_on(root.move, depth), &root);
    }
  }
  std::ranges::stable_sort(outcomes, std::greater(), &std::pair<Score, RootMove*>::first);
  const Evaluator& evaluator = shared_.evaluator;
  const Score standing = evaluator.score(evaluator.accumulate(shared_.game.position()));
  Score rank = kInfinity;
  for (const auto& [outcome, root] : outcomes) {
    const Score unclaimed = grades_.plain(outcome);
    const Score deficit = unclaimed <= std::min(standing, 0) - margins::kUnclaimedRisk
                              ? margins::kUnclaimedRisk
                              : margins::kUnclaimedRisk / 3;
    rank = std::min(rank - 1, unclaimed <= -margins::kUnclaimedRisk ? grades_.undecided(-deficit)
                                                                    : grades_.draw(outcome));
    root->claim = rank;
  }
}

bool Deepening::iterate(int depth) {
  if (depth <= margins::kDeepestPlayOn) {
    rank_claims(depth);
  }
  // Several variations can be compared only if they come from one iteration.
  const std::vector<RootMove> before =
      variations_ > 1 && depth > 1 ? moves_ : std::vector<RootMove>();
  for (auto slot = moves_.begin(); slot != moves_.begin() + variations_; ++slot) {
    fill(slot, depth);
    if (shared_.control.stopped()) {
      if (!before.empty()) {
        moves_ = before;
      }
      return false;
    }
    std::ranges::stable_sort(moves_.begin(), slot + 1, std::greater(),
                             [](const RootMove& root) { return root.variation.score; });
  }
  return true;
}

/// Brings the best of the moves from `slot` on into it, through windows that widen until one holds
/// its score. A side of the window never lies among the mates, so a mate is never a mere bound.
void Deepening::fill(Slot slot, int depth) {
  const auto below = [this](Score score, Score margin) {
    const Score edge = grades_.plus(score, -margin);
    return is_mate(score) || is_mate(edge) ? -kInfinity : edge;
  };
  const auto above = [&](Score score, Score margin) { return -below(-score, margin); };
  const bool aspires =
      shared_.features.has(Feature::Aspiration) && depth >= margins::kFirstAspirationDepth;
  Score margin = margins::kAspiration;
  Score alpha = aspires ? below(slot->variation.score, margin) : -kInfinity;
  Score beta = aspires ? above(slot->variation.score, margin) : kInfinity;
  for (int rises = 0;;) {
    // A score that keeps rising is confirmed a little less deeply each time.
    const Score score = search_from(slot, depth, std::min(rises, 3), alpha, beta);
    if (shared_.control.stopped() || (score > alpha && score < beta)) {
      return;
    }
    margin *= 2;
    if (score <= alpha) {
      alpha = below(score, margin);
      rises = 0;
    } else {
      rises = is_mate(score) ? 0 : rises + 1;
      beta = above(score, margin);
    }
  }
}

/// The best move so far goes first, so even an unfinished pass can only improve the result.
Score Deepening::search_from(Slot slot, int depth, int plies_saved, Score alpha, Score beta) {
  Visit visit = {
      .ply = 0, .depth = depth - plies_saved, .window = {alpha, beta}, .role = Role::Principal};
  searcher_.share(visit, [&](Searcher& searcher) {
    if (slot + visit.moves_tried == moves_.end() || searcher.stopped()) {
      return false;
    }
    const RootMove& next = slot[visit.moves_tried];
    const FlaggedMove move = next.move;
    const std::optional<Score> claim = next.claim;
    const std::uint64_t nodes_before = searcher.nodes();
    const Score found = next.verdict ? searcher.grade_root_move(visit, move, next.verdict->score)
                                     : searcher.search_root_move(visit, move);
    const Score score = claim.value_or(found);
    // Another strand may have changed the order meanwhile.
    const auto root = std::ranges::find(moves_, move, &RootMove::move);
    root->nodes += searcher.nodes() - nodes_before;
    if (searcher.stopped()) {
      return false;
    }
    ++visit.moves_scored;
    visit.best = std::max(visit.best, score);
    if (score > visit.window.alpha) {
      visit.window.alpha = score;
      Variation& variation = root->variation;
      if (score < beta) {
        variation.line.resize(1);
        std::ranges::copy(searcher.continuation(), std::back_inserter(variation.line));
      }
      variation.score = std::min(score, beta);
      variation.lower_bound = score >= beta;
      variation.depth = depth;
      std::rotate(slot, root, root + 1);
    }
    return score < beta;
  });
  return visit.best;
}

bool Deepening::tables_have_decided(int depth) const {
  return shared_.in_endgames(shared_.game.position()) &&
         (std::abs(moves_.front().variation.score) > kDrawBand ||
          depth >= margins::kDeepestGrading || searcher_.nodes() >= margins::kGradingNodes);
}

/// Several variations are for comparing, so each must have had the depth to show a shorter mate.
bool Deepening::has_found_mates(int depth) const {
  const std::optional<int> moves = shared_.control.limits().mate;
  return moves && moves_[variations_ - 1].variation.score >=
                      mates_at(std::min(2 * *moves - 1, variations_ > 1 ? depth + 2 : kMaxPly));
}

void Deepening::judge_iteration(int depth) {
  // Reductions can hide a shorter mate until the search is well past this one's length.
  constexpr int kPliesPastMate = 6;
  SearchControl& control = shared_.control;
  const RootMove& best = moves_.front();
  const Score score = best.variation.score;
  if (has_found_mates(depth)) {
    control.satisfy();
  }
  const bool decided =
      moves_.size() == 1 || (is_mate(score) && depth >= kMate - std::abs(score) + kPliesPastMate);
  // The more of the search went into refuting other moves, the less sure the best one is.
  const double share = static_cast<double>(best.nodes) / static_cast<double>(searcher_.nodes());
  control.end_iteration(decided && depth > 1 ? 0 : 2.1 - 1.5 * share);
}

/// With a plain score, and with the rest of a mate that the endgame tables found.
Variation Deepening::reported(const RootMove& root) const {
  Variation variation = root.variation;
  variation.score = root.claim ? kDraw : grades_.plain(variation.score);
  if (root.verdict && is_mate(variation.score)) {
    variation.line = root.verdict->line;
  } else if (shared_.endgames != nullptr && is_mate(variation.score)) {
    Position end = shared_.game.position();
    for (const Move move : variation.line) {
      end.play(move);
    }
    const int plies_left =
        kMate - std::abs(variation.score) - static_cast<int>(variation.line.size());
    if (shared_.in_endgames(end) && endgame::plies_of(shared_.endgames->score(end)) == plies_left) {
      std::ranges::copy(shared_.endgames->best_line(end), std::back_inserter(variation.line));
    }
  }
  return variation;
}

SearchResult Deepening::result() {
  searcher_.account();
  SearchResult result;
  if (moves_.empty()) {
    result.score = in_check_ ? mated_at(0) : kDraw;
  } else {
    static_cast<Variation&>(result) = reported(moves_.front());
  }
  for (int index = 1; index < variations_ && moves_[index].variation.depth > 0; ++index) {
    result.runners_up.push_back(reported(moves_[index]));
  }
  std::ranges::stable_sort(result.runners_up, std::greater(), &Variation::score);
  result.deepest_ply = searcher_.deepest_ply();
  result.nodes = shared_.control.nodes();
  result.jobs = shared_.crew != nullptr ? shared_.crew->jobs() : searcher_.jobs();
  result.endgame_hits = shared_.control.endgame_hits();
  result.offloaded = shared_.crew != nullptr;
  result.card_nodes = shared_.crew != nullptr ? shared_.crew->card_nodes() : 0;
  result.elapsed = shared_.control.elapsed();
  return result;
}

}  // namespace quadrille
