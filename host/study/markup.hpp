// What `annotate` writes on a move, and how it knows its own from a person's.
#pragma once

#include "formats/pgn.hpp"
#include "search/result.hpp"

namespace quadrille::study {

enum class Mark { None = 0, Inaccuracy = 6, Mistake = 2, Blunder = 4 };  ///< as NAGs

/// From 0 to 1. On this scale a lost pawn matters in a level game, and hardly in a decided one.
double expected_points(Score score);

/// For a move that scores `played`, where `best` could be had. Both count mates from before it.
Mark mark_for_points_lost(Score best, Score played);
/// The same, but a missed mate is at least an inaccuracy.
Mark mark_for(Score best, Score played);

/// Removes the marks and lines of an earlier run, unless a person has changed them.
void remove_own_markup(PgnGame& game);

/// Replaces any [%eval]. `score` is for `mover`, who is to move after `played`. A mate gets none.
void set_eval(PgnMove& played, Score score, Color mover);

/// Adds the mark unless the move has one, and the line unless a variation starts as it does.
void add_mark(PgnMove& played, Mark mark, const Variation& best, Color mover);

}  // namespace quadrille::study
