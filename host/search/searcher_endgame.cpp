// What a searcher does in positions that the endgame tables cover.

#include <algorithm>

#include "search/margins.hpp"
#include "search/searcher.hpp"

namespace quadrille {

Score Searcher::endgame_score(int ply) {
  const Position& position = path_[ply].position();
  const bool can_recur = position.halfmove_clock() >= ply;
  const auto repeated = can_recur ? shared_.game.repeated() : std::span<const Position>();
  const Score score = shared_.endgames->score(position, repeated);
  return ply == 1 && score < 0 && !is_mate(score) && can_repeat(ply) ? kDraw
                                                                     : nearer_mate(score, -ply);
}

Score Searcher::consult_endgames(int ply) {
  shared_.control.count_endgame_hit();
  const Score score = endgame_score(ply);
  if (score == kDraw && grades_.on()) {
    const int deepest = shared_.in_endgames(path_[0].position()) ? margins::kDeepestGrading
                                                                 : margins::kGradingDepthOnEntry;
    return grade_draw(ply, ply == 1 ? std::min(root_depth_ - 1, deepest) : 0,
                      {-kDrawBand, kDrawBand});
  }
  return score;
}

bool Searcher::can_repeat(int ply) {
  MoveSource moves = source(ply);
  moves.open(Mode::All);
  while (const FlaggedMove* const move = moves.next()) {
    path_.play(ply, *move);
    if (path_.repeats(ply + 1)) {
      return true;
    }
  }
  return false;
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
