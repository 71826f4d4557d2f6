#include "endgame/detours.hpp"

#include <algorithm>

#include "emulator/generator.hpp"

namespace quadrille::endgame {
namespace {

/// No fewer moves can bring `color`'s men from one position to the other.
int moves_between(const Position& from, const Position& to, Color color) {
  const Square start = from.king(color);
  const Square end = to.king(color);
  return std::max(std::abs(file_of(start) - file_of(end)),
                  std::abs(rank_of(start) - rank_of(end))) +
         std::popcount(from.pieces(color) & ~bit(start) & ~(to.pieces(color) & ~bit(end)));
}

}  // namespace

Detours::Detours(const Tables& tables, Goal goal, Color winner, std::span<const Position> barred,
                 std::function<bool()> may_go_on)
    : tables_(tables), goal_(goal), winner_(winner), may_go_on_(std::move(may_go_on)) {
  for (const Position& position : barred) {
    if (const int plies = tables.covers(position) ? distance(position, goal) : kNever;
        plies != kNever) {
      barriers_.push_back({position, plies});
      entry(position) = {kNever, kNever};
    }
  }
}

int Detours::distance(const Position& position, Goal goal) const {
  const Score score = tables_.distance(position, goal);
  return (position.mover() == winner_ ? score : -score) > 0 ? plies_of(score) : kNever;
}

/// Whether no barrier can lie on the table's way from a position that is `plies` from the goal.
bool Detours::is_clear(const Position& position, int plies) const {
  return std::ranges::none_of(barriers_, [&](const Barrier& barrier) {
    const int gap = plies - barrier.distance;
    return gap >= 0 &&
           moves_between(position, barrier.position, position.mover()) <= (gap + 1) / 2 &&
           moves_between(position, barrier.position, !position.mover()) <= gap / 2;
  });
}

Detours::Page::value_type& Detours::entry(const Position& position) {
  pages_.resize(std::size_t{2} * 64 * 64);
  auto& page = pages_[(64 * position.mover() + position.king(White)) * 64 + position.king(Black)];
  if (!page) {
    page = std::make_unique<Page>();
  }
  int index = 0;
  for (const Color color : {White, Black}) {
    for (const Kind kind : {Pawn, Knight, Bishop, Rook, Queen}) {
      for (const Square square : Squares(position.pieces(color, kind))) {
        index = 64 * index + square;
      }
    }
  }
  return (*page)[index];
}

Detours::Bounds Detours::by_move(const Position& position, FlaggedMove move, int plies) {
  const Position next = position.after(move.move());
  Bounds after;
  if (!zeroes_clock(position, move)) {
    after = narrow(next, plies - 1);
  } else if (const int mate = distance(next, Goal::Mate); mate != kNever) {
    after.least = after.most = goal_ == Goal::Mate ? mate : 0;
  }
  return {std::min(after.least + 1, kNever), std::min(after.most + 1, kNever)};
}

Detours::Bounds Detours::narrow(const Position& position, int plies) {
  const int shortest = distance(position, goal_);
  if (shortest == kNever || is_clear(position, shortest)) {
    return {shortest, shortest};
  }
  auto& [least, most] = entry(position);
  if (least == 0) {
    least = shortest;
    most = shortest == 0 ? 0 : kNever;
  }
  if (!Bounds{least, most}.decide(plies) && !stopped_) {
    const Bounds found = expand(position, plies);
    least = std::max<int>(least, found.least);
    most = std::min<int>(most, found.most);
  }
  return {least, most};
}

Detours::Bounds Detours::expand(const Position& position, int plies) {
  constexpr unsigned kPositionsBetweenLooks = 256;
  if (++expanded_ % kPositionsBetweenLooks == 0) {
    stopped_ = !may_go_on_();
  }
  struct Step : Bounds {
    FlaggedMove move;
  };
  std::vector<Step> steps;
  for (const FlaggedMove move : emulator::legal_moves(position)) {
    steps.push_back({by_move(position, move, 0), move});
  }
  const bool wins = position.mover() == winner_;
  const auto suits_mover = [&](const Step& step) {
    return wins ? step.most <= plies : step.least > plies;
  };
  if (std::ranges::none_of(steps, suits_mover)) {
    std::ranges::sort(steps, {}, [&](const Step& step) { return wins ? step.least : -step.least; });
    for (Step& step : steps) {
      if (!step.decide(plies)) {
        step = {by_move(position, step.move, plies), step.move};
      }
      if (suits_mover(step)) {
        break;
      }
    }
  }
  const auto best = [&](int Bounds::*bound) {
    return (wins ? std::ranges::min(steps, {}, bound) : std::ranges::max(steps, {}, bound)).*bound;
  };
  return {best(&Bounds::least), best(&Bounds::most)};
}

std::vector<Move> Detours::line(Position position, FlaggedMove move) {
  std::vector<Move> line;
  const auto cost = [&](FlaggedMove each) {
    const Bounds bounds = by_move(position, each, 0);
    return position.mover() == winner_ ? bounds.most : -bounds.least;
  };
  for (;;) {
    line.push_back(move.move());
    position.play(move.move());
    const std::vector<FlaggedMove> moves = emulator::legal_moves(position);
    if (moves.empty() || position.halfmove_clock() == 0) {
      std::ranges::copy(tables_.best_line(position), std::back_inserter(line));
      return line;
    }
    move = std::ranges::min(moves, {}, cost);
  }
}

}  // namespace quadrille::endgame
