#include "study/annotation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "search/ending.hpp"

namespace quadrille::study {
namespace {

constexpr std::size_t kBetterLinePlies = 8;
constexpr int kLastQualityNag = 6;

struct Mark {
  double points_lost;
  int nag;
  int AnnotationCounts::*count;
};

constexpr std::array kMarks = {Mark{0.15, 4, &AnnotationCounts::blunders},
                               Mark{0.10, 2, &AnnotationCounts::mistakes},
                               Mark{0.05, 6, &AnnotationCounts::inaccuracies}};

/// From 0 to 1. On this scale a lost pawn matters in a level game, and hardly in a decided one.
double expected_points(Score score) {
  constexpr double kCentipawnScale = 270;
  return 1 / (1 + std::exp(-score / kCentipawnScale));
}

/// `score` is for `mover`, who is to move after the move that the comment follows.
void set_eval(std::string& comment, Score score, Color mover) {
  if (score == mated_at(0)) {
    return;
  }
  const std::string eval = fmt::format("[%eval {}]", score_text(score, mover));
  const std::size_t start = comment.find("[%eval ");
  const std::size_t end = comment.find(']', start);
  if (end != std::string::npos) {
    comment.replace(start, end + 1 - start, eval);
  } else {
    comment.insert(0, comment.empty() ? eval : eval + ' ');
  }
}

void add_better_line(PgnMove& played, const SearchResult& best, Color mover) {
  if (std::ranges::any_of(played.variations, [&](const PgnLine& variation) {
        return variation.front().move == best.best_move();
      })) {
    return;
  }
  PgnLine& line = played.variations.emplace_back();
  for (std::size_t ply = 0; ply < std::min(best.line.size(), kBetterLinePlies); ++ply) {
    line.push_back({.move = best.line[ply]});
  }
  set_eval(line.front().comment, nearer_mate(-best.score, 1), !mover);
}

void judge(PgnMove& played, Score score, const SearchResult& best, Color mover,
           AnnotationCounts& counts) {
  const double lost = expected_points(best.score) - expected_points(score);
  const auto* const mark =
      std::ranges::find_if(kMarks, [&](const Mark& each) { return lost >= each.points_lost; });
  if (mark == kMarks.end() || played.move == best.best_move()) {
    return;
  }
  ++(counts.*mark->count);
  if (std::ranges::none_of(played.nags,
                           [](int nag) { return nag > 0 && nag <= kLastQualityNag; })) {
    played.nags.insert(played.nags.begin(), mark->nag);
  }
  add_better_line(played, best, mover);
}

/// A search looks for a way to play on, so it would miss that the last move drew the game.
SearchResult assess_final(const Game& game, const Analyst& analyst) {
  const auto ending = ending_of(game);
  if (!ending) {
    return analyst.search(game);
  }
  SearchResult over;
  over.score = ending->white_half_points == 1 ? kDraw : mated_at(0);
  return over;
}

}  // namespace

void annotate(PgnGame& record, const Analyst& analyst, AnnotationCounts& counts,
              const std::function<void()>& after_move) {
  ++counts.games;
  if (record.moves.empty()) {
    return;
  }
  if (!record.tag("Annotator")) {
    record.set_tag("Annotator", "Quadrille " QUADRILLE_VERSION);
  }
  analyst.engine.new_game();
  Game game(record.start);
  SearchResult before = analyst.search(game);
  for (PgnMove& played : record.moves) {
    const Color mover = game.position().mover();
    game.play(played.move);
    SearchResult after =
        &played == &record.moves.back() ? assess_final(game, analyst) : analyst.search(game);
    set_eval(played.comment, after.score, !mover);
    judge(played, -after.score, before, mover, counts);
    before = std::move(after);
    ++counts.moves;
    after_move();
  }
}

}  // namespace quadrille::study
