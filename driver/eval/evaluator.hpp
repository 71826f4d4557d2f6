// The static evaluation. The search knows only Evaluator and its opaque Accumulator.
#pragma once

#include <utility>

#include "eval/table_evaluator.hpp"
#include "eval/weight_set.hpp"

namespace quadrille {

class Evaluator {
 public:
  /// What is updated incrementally beside a position.
  struct Accumulator {
    HiddenLayer hidden{};
    TableEvaluator::Accumulator tables;
    Score score = 0;  ///< for the side to move

    bool operator==(const Accumulator&) const = default;
  };

  explicit Evaluator(const WeightSet& weights, NetworkKernels kernels = NetworkKernels::fastest())
      : tables_(weights.tables), network_(weights.network), kernels_(kernels) {}

  [[nodiscard]] const Weights& tables() const { return tables_.weights(); }

  [[nodiscard]] Accumulator accumulate(const Position& position) const {
    Accumulator accumulator = {.tables = tables_.accumulate(position)};
    if (network_) {
      accumulator.hidden = HiddenLayer::of(*network_, position);
    }
    finish(accumulator, position.mover());
    return accumulator;
  }

  /// `before` belongs to `position`, and `after` will belong to the position after `move`. It may
  /// be one that this evaluator made, or a new one.
  void play(const Accumulator& before, const Position& position, FlaggedMove move,
            Accumulator& after) const {
    after.tables = tables_.after(before.tables, position, move);
    if (network_) {
      update(before.hidden, position, move, after.hidden);
    }
    finish(after, !position.mover());
  }

  void play_null(const Accumulator& before, const Position& position, Accumulator& after) const {
    after.tables = TableEvaluator::after_null_move(before.tables);
    after.hidden = before.hidden;
    finish(after, !position.mover());
  }

  /// The grade of a position that is known to be drawn, which the tables alone give.
  [[nodiscard]] static Score draw_score(const Accumulator& accumulator) {
    return TableEvaluator::draw_score(accumulator.tables);
  }

 private:
  void update(const HiddenLayer& before, const Position& position, FlaggedMove move,
              HiddenLayer& after) const {
    const Color us = position.mover();
    const Square from = move.move().from();
    const Square to = move.move().to();
    if (move.castle()) [[unlikely]] {
      const CastlingSquares landing = castling_squares(from, to);
      kernels_.update(*network_, before,
                      {Network::input(us, King, from), Network::input(us, King, landing.king)},
                      after);
      kernels_.update(*network_, after,
                      {Network::input(us, Rook, to), Network::input(us, Rook, landing.rook)},
                      after);
      return;
    }
    const Kind kind = position.kind_at(from);
    const Kind promotion = move.move().promotion();
    InputDelta delta = {Network::input(us, kind, from),
                        Network::input(us, promotion == NoKind ? kind : promotion, to)};
    if (move.capture()) {
      delta.captured =
          Network::input(!us, victim_of(position, move), move.en_passant() ? to - forward(us) : to);
    }
    kernels_.update(*network_, before, delta, after);
  }

  void finish(Accumulator& accumulator, Color mover) const {
    const int bucket = Network::bucket(accumulator.tables.phase);
    accumulator.score = tables_.score(
        accumulator.tables,
        network_ ? kernels_.output(network_->outputs[bucket], accumulator.hidden, mover) : 0);
  }

  TableEvaluator tables_;
  std::shared_ptr<const Network> network_;
  NetworkKernels kernels_;
};

}  // namespace quadrille
