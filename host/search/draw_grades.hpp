#pragma once

#include "emulator/evaluation.hpp"
#include "search/features.hpp"

namespace quadrille {

/// With draw differentiation, a draw scores within kDrawBand by its evaluation, and every other
/// score lies beyond. Without it, nothing here changes a score.
class DrawGrades {
 public:
  explicit DrawGrades(Features features) : on_(features.has(Feature::DrawDifferentiation)) {}

  [[nodiscard]] bool on() const { return on_; }
  [[nodiscard]] Score draw(const Evaluator::Accumulator& sums) const {
    return on_ ? Evaluator::draw_score(sums) : kDraw;
  }
  /// The grade of a draw in which a search, were play to go on, would give `score`.
  [[nodiscard]] Score draw(Score score) const {
    const Score grade = plain(score) == kDraw ? score : plain(score) / wire::kDrawStep;
    return on_ ? std::clamp(grade, -kDrawBand, kDrawBand) : kDraw;
  }
  [[nodiscard]] Score undecided(Score evaluation) const {
    return on_ ? beyond_draws(evaluation) : evaluation;
  }
  /// In plain centipawns, with every draw 0.
  [[nodiscard]] Score plain(Score score) const { return on_ ? ungraded(score) : score; }
  /// Margins go by these two, so that the band does not change what is pruned.
  [[nodiscard]] Score lead(Score score, Score other) const { return plain(score) - plain(other); }
  [[nodiscard]] Score plus(Score score, Score margin) const {
    return is_mate(score) ? score + margin : undecided(plain(score) + margin);
  }

 private:
  bool on_;
};

}  // namespace quadrille
