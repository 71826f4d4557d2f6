// Quiescence search: captures and queen promotions in the card's MVV-LVA order, and check evasions.

#include <algorithm>
#include <cassert>

#include "chess/see.hpp"
#include "search/king_ring.hpp"
#include "search/searcher.hpp"

namespace quadrille {

/// For delta pruning: the most that a capture is expected to score.
inline Score Searcher::delta_bound(const StackEntry& entry, FlaggedMove move,
                                   Score stand_pat) const {
  if (!uses(Feature::Futility) || move.move().promotion() != NoKind || move.check() ||
      entry.in_check) {
    return kInfinity;
  }
  return grades_.plus(stand_pat, kSeeValue[victim_of(entry.board, move)] + tuned().delta_margin);
}

inline bool Searcher::prune_in_quiescence(int ply, int plies, int tried, FlaggedMove move) const {
  const StackEntry& entry = stack_[ply];
  const Kind promotion = move.move().promotion();
  if (!move.noisy() || (promotion != NoKind && promotion != Queen)) {
    return true;
  }
  // Only recaptures late in the list; and far down, so that a board full of queens comes to rest.
  const bool late = uses(Feature::LateMovePruning) && tried >= tuned().quiescence_moves &&
                    !entry.in_check && !move.check() && promotion == NoKind;
  if ((late || plies >= tuned().quiescence_recapture_ply) &&
      move.move().to() != entry.continuation[0] % 64) {
    return true;
  }
  // SEE pruning.
  return uses(Feature::QuiescenceSee) && !see_ge(entry.board, move, 0);
}

Score Searcher::quiescence(int ply, int plies, Window window) {
  assert(-kInfinity <= window.alpha && window.alpha < window.beta && window.beta <= kInfinity);
  assert(0 < ply && ply < kMaxPly);

  // Step 1. Stand pat.
  StackEntry& entry = stack_[ply];
  const Score stand_pat = static_eval(entry);
  Score best = std::max(stand_pat, mated_at(ply));
  if (best >= window.beta) {
    return best;
  }
  const bool uses_tt = uses(Feature::QuiescenceTt) && window.beta == window.alpha + 1;
  window.alpha = std::max(window.alpha, best);
  context_.tt.prefetch(tt_key(ply));

  MoveSource moves = move_source(ply);
  moves.open(entry.in_check ? Mode::All : Mode::Captures);
  Move best_move{};
  int tried = 0;
  while (const FlaggedMove* move = best < window.beta ? moves.next() : nullptr) {
    // Step 2. Prune, unless every move so far loses.
    if (best > -endgame::kLeastWinScore) {
      if (const Score bound = delta_bound(entry, *move, stand_pat); bound <= window.alpha) {
        best = std::max(best, bound);
        continue;
      }
      if (prune_in_quiescence(ply, plies, tried, *move)) {
        continue;
      }
    }

    // Step 3. Transposition table cutoff. Most nodes never get this far, and by now the prefetch
    // has had its time.
    if (++tried == 1 && uses_tt) {
      const auto tt_entry = context_.tt.probe(tt_key(ply), ply);
      if (tt_entry && allows_tt_cutoff(*tt_entry, ply, window)) {
        return tt_entry->score;
      }
    }

    // Step 4. Search the move.
    stack_.make_move(ply, *move);
    const auto known = enter(ply + 1);
    const Score score = known ? -*known : -quiescence(ply + 1, plies + 1, window.negated());
    if (stopped()) {
      return kDraw;
    }
    best = std::max(best, score);
    if (score >= window.beta) {
      best_move = move->move();
    } else if (score > window.alpha) {
      window.alpha = score;
      entry.pv.assign(move->move(), stack_[ply + 1].pv);
    }
  }

  // Step 5. Store.
  if (uses_tt && tried > 0) {
    context_.tt.store(tt_key(ply), ply,
                      {best_move, best, 0, best_move ? Bound::Lower : Bound::Upper});
  }
  return best;
}

/// Against a king under attack, also tries the quiet checks that SEE finds safe. It takes the place
/// of a deeper search, in which a side that has given up material may be about to mate.
Score Searcher::quiescence_with_checks(int ply, Window window) {
  assert(window.beta == window.alpha + 1 && !stack_[ply].in_check);
  const Position& board = stack_[ply].board;
  Score best = quiescence(ply, 0, window);
  if (best >= window.beta || stopped() || !attacks_king_ring(board, board.mover())) {
    return best;
  }
  MoveSource moves = move_source(ply);
  moves.open(Mode::Checks);
  while (const FlaggedMove* move = best < window.beta ? moves.next() : nullptr) {
    if (!move->noisy() && see_ge(board, *move, 0)) {
      stack_.make_move(ply, *move);
      const auto known = enter(ply + 1);
      best = std::max(best, known ? -*known : -quiescence(ply + 1, 1, window.negated()));
    }
  }
  return best;
}

}  // namespace quadrille
