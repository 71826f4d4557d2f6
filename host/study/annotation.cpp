#include "study/annotation.hpp"

#include <algorithm>

#include "search/ending.hpp"
#include "study/markup.hpp"

namespace quadrille::study {
namespace {

/// A slower way to a longer mate than this is no error.
constexpr int kLongestMateToHurry = 3;

/// No position before a null move can recur.
void advance(Game& game, Move move) {
  if (move) {
    game.play(move);
  } else {
    game = Game(after_move_or_pass(game.position(), move));
  }
}

Game game_before(const PgnGame& record, std::size_t ply) {
  Game game(record.start);
  for (const PgnMove& played : std::span(record.moves).first(ply)) {
    advance(game, played.move);
  }
  return game;
}

/// A search looks for a way to play on, so it would miss that the last move drew the game.
Variation assess_final(const Game& game, const Analyst& analyst) {
  const auto ending = ending_of(game);
  if (!ending) {
    return analyst.search(game);
  }
  return {.line = {}, .score = ending->white_half_points == 1 ? kDraw : mated_at(0)};
}

/// What the position before `move` is worth by that move.
Variation by_way_of(Move move, Variation after) {
  after.line.insert(after.line.begin(), move);
  after.score = nearer_mate(-after.score, -1);
  return after;
}

Mark mark_for(Score best, Score played) {
  const bool missed_mate =
      best >= kMateBound &&
      (played < kMateBound || (played < best && *mate_in_moves(best) <= kLongestMateToHurry));
  const Mark mark = mark_for_points_lost(best, played);
  return mark == Mark::None && missed_mate ? Mark::Inaccuracy : mark;
}

/// The best play from each position of the main line, each searched by itself.
std::vector<Variation> search_each(const PgnGame& record, const Analyst& analyst,
                                   const std::function<void()>& after_search) {
  Game game(record.start);
  std::vector<Variation> best = {analyst.search(game)};
  for (const PgnMove& played : record.moves) {
    advance(game, played.move);
    Variation after =
        &played == &record.moves.back() ? assess_final(game, analyst) : analyst.search(game);
    // A mate is proven, even if the next search does not get as far.
    if (const Variation& before = best.back();
        played.move == before.best_move() && before.score >= kMateBound && before.line.size() > 1 &&
        by_way_of(played.move, after).score < before.score) {
      after = {.line = {before.line.begin() + 1, before.line.end()},
               .score = nearer_mate(-before.score, 1)};
    }
    best.push_back(std::move(after));
    after_search();
  }
  return best;
}

/// The search after a move sees further than the one before it. Where they disagree by enough for a
/// mark, and the move is not to blame, the earlier score gives way; so this goes backwards.
void reconcile(const PgnGame& record, const Analyst& analyst, std::vector<Variation>& best) {
  for (std::size_t ply = record.moves.size(); ply-- > 0;) {
    const Move move = record.moves[ply].move;
    if (!move) {
      continue;
    }
    const Variation played = by_way_of(move, best[ply + 1]);
    if (mark_for_points_lost(played.score, best[ply].score) != Mark::None) {
      best[ply] = played;
    } else if (move == best[ply].best_move() &&
               mark_for(best[ply].score, played.score) != Mark::None) {
      const Game game = game_before(record, ply);
      Analyst of_others = analyst;
      for (const FlaggedMove other : emulator::legal_moves(game.position())) {
        of_others.limits.root_moves.push_back(other.move());
      }
      std::erase(of_others.limits.root_moves, move);
      const Variation other =
          of_others.limits.root_moves.empty() ? played : Variation(of_others.search(game));
      best[ply] = other.score > played.score ? other : played;
    }
  }
}

}  // namespace

void annotate(PgnGame& record, const Analyst& analyst, AnnotationCounts& counts,
              const std::function<void()>& after_move) {
  ++counts.games;
  if (record.moves.empty()) {
    return;
  }
  remove_own_markup(record);
  if (record.tag("Annotator").value_or("Quadrille ").starts_with("Quadrille ")) {
    record.set_tag("Annotator", "Quadrille " QUADRILLE_VERSION);
  }
  analyst.engine.new_game();
  std::vector<Variation> best = search_each(record, analyst, after_move);
  reconcile(record, analyst, best);

  Color mover = record.start.mover();
  for (std::size_t ply = 0; ply < record.moves.size(); ++ply, mover = !mover) {
    PgnMove& played = record.moves[ply];
    const Mark mark = played.move
                          ? mark_for(best[ply].score, by_way_of(played.move, best[ply + 1]).score)
                          : Mark::None;
    if (mark != Mark::None) {
      add_mark(played, mark, best[ply], mover);
    }
    set_eval(played, best[ply + 1].score, !mover);
    ++counts.moves;
    counts.inaccuracies += mark == Mark::Inaccuracy ? 1 : 0;
    counts.mistakes += mark == Mark::Mistake ? 1 : 0;
    counts.blunders += mark == Mark::Blunder ? 1 : 0;
  }
}

}  // namespace quadrille::study
