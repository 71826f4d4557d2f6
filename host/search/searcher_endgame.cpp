// What a searcher does in positions that the endgame tables cover.

#include <algorithm>

#include "search/margins.hpp"
#include "search/searcher.hpp"

namespace quadrille {

Score Searcher::endgame_score(int ply) const {
  return nearer_mate(shared_.endgames->score(path_[ply].position()), -ply);
}

Score Searcher::consult_endgames(int ply) {
  shared_.control.count_endgame_hit();
  const Score score = endgame_score(ply);
  if (score == kDraw && grades_.on()) {
    return grade_draw(ply, ply == 1 ? std::min(root_depth_ - 1, margins::kGradingDepthOnEntry) : 0,
                      {-kDrawBand, kDrawBand});
  }
  return score;
}

Score Searcher::grade_root_move(Visit& root, FlaggedMove move, Score verdict) {
  root.begin_move();
  path_.play(0, move);
  if (const auto settled = arrive_by_rules(1)) {
    return -*settled;
  }
  shared_.control.count_endgame_hit();
  if (verdict != kDraw || !grades_.on()) {
    return verdict;
  }
  // What only a claim can draw is the best of draws for one side, and the worst for the other.
  const Score unclaimed = -shared_.endgames->distance(path_[1].position(), endgame::Goal::Mate);
  return unclaimed != kDraw ? grades_.draw(unclaimed)
                            : -grade_draw(1, root.depth - 1, {-kDrawBand, kDrawBand});
}

/// A table calls a position drawn even as a piece is about to be lost, so its own grade says
/// little.
Score Searcher::grade_draw(int ply, int depth, Window window) {
  Node& node = path_[ply];
  const Score grade = grades_.draw(node.sums);
  Score best = depth > 0 ? -kInfinity : grade;
  MoveSource moves = source(ply);
  moves.open(depth > 0 ? Mode::All : Mode::Captures);
  while (const FlaggedMove* const move = best < window.beta ? moves.next() : nullptr) {
    path_.play(ply, *move);
    const auto settled = arrive_by_rules(ply + 1);
    if (!settled && endgame_score(ply + 1) != kDraw) {
      continue;
    }
    window.alpha = std::max(window.alpha, best);
    const Score score = settled ? -std::clamp(*settled, -kDrawBand, kDrawBand)
                                : -grade_draw(ply + 1, depth - 1, window.for_reply());
    if (stopped()) {
      return kDraw;
    }
    if (score > best) {
      best = score;
      node.line.assign(move->move(), path_[ply + 1].line);
    }
  }
  return best == -kInfinity ? grade : best;
}

}  // namespace quadrille
