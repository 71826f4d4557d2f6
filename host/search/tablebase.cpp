// What a searcher does in positions that the endgame tablebases cover.

#include <algorithm>

#include "search/searcher.hpp"

namespace quadrille {
namespace {

/// How deeply a draw is searched for its grade, after a root move into the tables.
constexpr int kGradingDepthOnEntry = 3;

}  // namespace

Score Searcher::tablebase_score(int ply) const {
  return nearer_mate(context_.tablebases->score(stack_[ply].board), -ply);
}

Score Searcher::probe_tablebases(int ply) {
  context_.control.count_endgame_hit();
  const Score score = tablebase_score(ply);
  if (score == kDraw && grades_.on()) {
    return grade_draw(ply, ply == 1 ? std::min(root_depth_ - 1, kGradingDepthOnEntry) : 0,
                      {-kDrawBand, kDrawBand});
  }
  return score;
}

/// Only just after a capture or a pawn move: the clock is then the table's, and nothing can recur.
std::optional<Score> Searcher::probe_syzygy(int ply) {
  const StackEntry& entry = stack_[ply];
  if (entry.board.halfmove_clock() != 0 || !context_.syzygy->may_cover(entry.board)) {
    return std::nullopt;
  }
  const auto wdl = context_.syzygy->probe(entry.board);
  if (!wdl) {
    return std::nullopt;
  }
  context_.control.count_endgame_hit();
  const Score win = endgame::kWinScore - std::min(ply, kFiftyMovePlies / 2);
  if (wdl == syzygy::Wdl::Loss) {
    return entry.in_check && !has_legal_move(ply) ? mated_at(ply) : -win;
  }
  return wdl == syzygy::Wdl::Win ? win : grades_.draw(entry.accumulator);
}

Score Searcher::grade_root_move(Node& root, FlaggedMove move, Score probed) {
  ++root.moves_tried;
  stack_.make_move(0, move);
  if (const auto known = enter_without_probing(1)) {
    return -*known;
  }
  context_.control.count_endgame_hit();
  if (probed != kDraw || !grades_.on()) {
    return probed;
  }
  // What only a claim can draw is the best of draws for one side, and the worst for the other.
  const Score unclaimed = -context_.tablebases->distance_to_mate(stack_[1].board);
  return unclaimed != kDraw ? grades_.draw(unclaimed)
                            : -grade_draw(1, root.depth - 1, {-kDrawBand, kDrawBand});
}

/// A table calls a position drawn even as a piece is about to be lost, so its own grade says
/// little.
Score Searcher::grade_draw(int ply, int depth, Window window) {
  StackEntry& entry = stack_[ply];
  const Score grade = grades_.draw(entry.accumulator);
  Score best = depth > 0 ? -kInfinity : grade;
  MoveSource moves = move_source(ply);
  moves.open(depth > 0 ? Mode::All : Mode::Captures);
  while (const FlaggedMove* const move = best < window.beta ? moves.next() : nullptr) {
    stack_.make_move(ply, *move);
    const auto known = enter_without_probing(ply + 1);
    if (!known && tablebase_score(ply + 1) != kDraw) {
      continue;
    }
    window.alpha = std::max(window.alpha, best);
    const Score score = known ? -std::clamp(*known, -kDrawBand, kDrawBand)
                              : -grade_draw(ply + 1, depth - 1, window.negated());
    if (stopped()) {
      return kDraw;
    }
    if (score > best) {
      best = score;
      entry.pv.assign(move->move(), stack_[ply + 1].pv);
    }
  }
  return best == -kInfinity ? grade : best;
}

}  // namespace quadrille
