#pragma once

#include <functional>

#include "formats/pgn.hpp"
#include "study/analyst.hpp"

namespace quadrille::study {

struct AnnotationCounts {
  int games = 0;
  int moves = 0;
  int inaccuracies = 0;
  int mistakes = 0;
  int blunders = 0;
};

/// Searches every position of the main line. Each move gets an [%eval]; a poor one also gets a
/// better line and a mark, in place of an earlier run's. Adds to `counts`, and calls `after_move`
/// as it goes.
void annotate(PgnGame& record, const Analyst& analyst, AnnotationCounts& counts,
              const std::function<void()>& after_move);

}  // namespace quadrille::study
