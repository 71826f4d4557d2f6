#include "study/annotation.hpp"

#include <algorithm>
#include <utility>

#include "chess/outcome.hpp"
#include "queue/in_order.hpp"

namespace quadrille::study {
namespace {

/// No position before a null move can recur.
void advance(Game& game, Move move) {
  if (move) {
    game.play(move);
  } else {
    game = Game(after_move_or_null(game.position(), move));
  }
}

Game game_before(const PgnGame& record, std::size_t ply) {
  Game game(record.start);
  for (const PgnMove& played : std::span(record.moves).first(ply)) {
    advance(game, played.move);
  }
  return game;
}

struct Query : queue::OrderedTask {
  Game game;
  Variation best{};
};

/// Searches all that `source` gives, side by side.
void search_all(SearchQueue& searches, const Limits& limits,
                const std::function<std::optional<Query>()>& source,
                const std::function<void(Query&)>& sink) {
  const auto work = [&](queue::Task& task, queue::Worker& worker) {
    auto& query = static_cast<Query&>(task);
    query.best = Variation(searches.search(worker, query.game, limits));
  };
  queue::in_order<Query>(searches.queue(), source, work, sink);
}

/// What the position before `move` is worth by that move.
Variation by_way_of(Move move, Variation after) {
  after.line.insert(after.line.begin(), move);
  after.score = nearer_mate(-after.score, -1);
  return after;
}

/// The best play from each position of the main line, each searched by itself.
std::vector<Variation> search_each(const PgnGame& record, SearchQueue& searches,
                                   const Limits& limits,
                                   const std::function<void()>& after_search) {
  Game game(record.start);
  std::size_t next_ply = 0;
  const auto source = [&]() -> std::optional<Query> {
    if (next_ply > record.moves.size()) {
      return std::nullopt;
    }
    Query query = {{}, game};
    if (next_ply < record.moves.size()) {
      advance(game, record.moves[next_ply].move);
    } else if (const auto ending = outcome_of(game)) {
      // A search looks for a way to play on, so it would miss that the last move drew the game.
      query.done = true;
      query.best.score = ending->white_half_points == 1 ? kDraw : mated_at(0);
    }
    ++next_ply;
    return query;
  };
  std::vector<Variation> best;
  search_all(searches, limits, source, [&](Query& query) {
    // A mate is proven, even if the next search does not get as far.
    if (!best.empty()) {
      const Variation& before = best.back();
      const Move move = record.moves[best.size() - 1].move;
      if (move == before.best_move() && before.score >= kMateBound && before.line.size() > 1 &&
          by_way_of(move, query.best).score < before.score) {
        query.best = {.line = {before.line.begin() + 1, before.line.end()},
                      .score = nearer_mate(-before.score, 1)};
      }
    }
    best.push_back(std::move(query.best));
    after_search();
  });
  return best;
}

/// The best line that starts with another move, if there is one.
std::optional<Variation> search_others(const Game& game, Move move, SearchQueue& searches,
                                       Limits limits) {
  for (const FlaggedMove other : legal_moves(game.position())) {
    limits.root_moves.push_back(other.move());
  }
  std::erase(limits.root_moves, move);
  std::optional<Variation> best;
  auto query = limits.root_moves.empty() ? std::nullopt : std::optional(Query{{}, game});
  search_all(
      searches, limits, [&] { return std::exchange(query, std::nullopt); },
      [&](const Query& done) { best = done.best; });
  return best;
}

/// The search after a move sees further than the one before it. Where they disagree by enough for a
/// mark, and the move is not to blame, the earlier score gives way; so this goes backwards.
void reconcile(const PgnGame& record, SearchQueue& searches, const Limits& limits,
               std::vector<Variation>& best) {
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
      const auto other = search_others(game_before(record, ply), move, searches, limits);
      best[ply] = other && other->score > played.score ? *other : played;
    }
  }
}

}  // namespace

std::vector<Assessment> annotate(PgnGame& record, SearchQueue& searches, const Limits& limits,
                                 const std::function<void()>& after_search) {
  if (record.moves.empty()) {
    return {};
  }
  remove_own_markup(record);
  if (record.tag("Annotator").value_or("Quadrille ").starts_with("Quadrille ")) {
    record.set_tag("Annotator", "Quadrille " QUADRILLE_VERSION);
  }
  std::vector<Variation> best = search_each(record, searches, limits, after_search);
  reconcile(record, searches, limits, best);
  std::vector<Assessment> assessments;
  assessments.reserve(best.size());
  for (const Variation& variation : best) {
    assessments.push_back({variation.score, variation.best_move()});
  }

  Color mover = record.start.mover();
  for (std::size_t ply = 0; ply < record.moves.size(); ++ply, mover = !mover) {
    PgnMove& played = record.moves[ply];
    const Mark mark =
        played.move ? mark_between(assessments[ply], assessments[ply + 1]) : Mark::None;
    if (mark != Mark::None) {
      add_mark(played, mark, best[ply], mover);
    }
    set_eval(played, best[ply + 1].score, !mover);
  }
  return assessments;
}

}  // namespace quadrille::study
