#pragma once

#include <algorithm>
#include <optional>

#include "quadrille/job.hpp"
#include "search/draw_grades.hpp"
#include "search/node.hpp"

namespace quadrille {

/// What a job is asked about a null-window node, and what its answer is worth.
///
/// A job lacks the host's corrections, so it misjudges close calls. With some `doubt`, it settles a
/// node only if that does as its type expects, and by that much more.
class Question {
 public:
  Question(const Node& node, Score doubt, DrawGrades grades)
      : window_(node.window),
        ply_(node.ply),
        expected_(node.type == NodeType::Cut ? Bound::Lower : Bound::Upper),
        doubts_(doubt > 0),
        grades_(grades) {
    const Score margin = expected_ == Bound::Lower ? doubt : -doubt;
    // A mate is proven, and needs no margin.
    margin_ = is_mate(window_.beta) || is_mate(grades.plus(window_.beta, margin)) ? 0 : margin;
  }

  /// The job's, which counts mates from its own root.
  [[nodiscard]] Score beta() const {
    return nearer_mate(margin_ == 0 ? window_.beta : grades_.plus(window_.beta, margin_), ply_);
  }

  /// The node's score, or none if the host must search it after all.
  [[nodiscard]] std::optional<Score> score(const SearchJob& job) const {
    if (job.bound == Bound::None || (doubts_ && job.bound != expected_)) {
      return std::nullopt;
    }
    if (margin_ == 0 || is_mate(job.score)) {
      return nearer_mate(job.score, -ply_);
    }
    const Score sure = grades_.plus(job.score, -margin_);
    return expected_ == Bound::Lower ? std::max(sure, window_.beta) : std::min(sure, window_.alpha);
  }

 private:
  Window window_;
  int ply_;
  Bound expected_;
  bool doubts_;
  DrawGrades grades_;
  Score margin_;
};

}  // namespace quadrille
