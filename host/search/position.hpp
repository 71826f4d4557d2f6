#pragma once

#include <cassert>

#include "eval/evaluator.hpp"

namespace quadrille {

/// A position as the search holds it: the board, with what is updated incrementally beside it.
struct SearchPosition {
  Evaluator::Accumulator accumulator;
  Position board;
  bool in_check = false;

  static SearchPosition of(const Position& board, const Evaluator& evaluator) {
    return {evaluator.accumulate(board), board, board.checkers() != 0};
  }

  /// Copy-make: becomes the position after a legal move from `parent`.
  void make(const SearchPosition& parent, FlaggedMove move, const Evaluator& evaluator) {
    board = parent.board;
    board.play(move.move());
    evaluator.play(parent.accumulator, parent.board, move, accumulator);
    in_check = move.check();
    assert(board.attackers(board.mover(), board.king(!board.mover()), board.occupied()) == 0);
    assert(in_check == (board.checkers() != 0));
    assert(accumulator == evaluator.accumulate(board));
  }

  void make_null(const SearchPosition& parent, const Evaluator& evaluator) {
    assert(!parent.in_check);
    board = parent.board;
    board.pass();
    evaluator.play_null(parent.accumulator, parent.board, accumulator);
    in_check = false;
  }
};

}  // namespace quadrille
