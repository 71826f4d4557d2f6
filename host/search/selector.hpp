#pragma once

#include <algorithm>
#include <optional>

#include "search/draw_grades.hpp"
#include "search/exchange.hpp"
#include "search/features.hpp"
#include "search/margins.hpp"
#include "search/path.hpp"
#include "search/visit.hpp"

namespace quadrille {

/// Decides which moves to leave out, and which to search less deeply. A move is *late* if it is
/// quiet or loses its exchange, and *idle* if it is quiet and gives no check.
class Selector {
 public:
  enum class Verdict { Search, Skip, SkipAllIdle };

  Selector(Features features, const Path& path, const History& history, const Evaluator& evaluator)
      : features_(features),
        grades_(features),
        path_(path),
        history_(history),
        evaluator_(evaluator) {}

  /// The most that an idle move is expected to score, if that is too little to matter.
  [[nodiscard]] std::optional<Score> futile_hope(const Visit& visit, int depth) const {
    const Node& node = path_[visit.ply];
    const Score hope = grades_.plus(node.standing, margins::quiet_gain(depth));
    return features_.has(Feature::Futility) && near_leaves(visit) && hope <= visit.window.alpha &&
                   !is_mate(visit.window.alpha)
               ? std::optional(hope)
               : std::nullopt;
  }

  [[nodiscard]] bool has_tried_enough(const Visit& visit) const {
    return features_.has(Feature::LateMoves) && may_skip(visit) &&
           visit.moves_tried >= margins::moves_worth_trying(visit.depth, visit.improving);
  }

  /// For a late move. Idle moves come best first, so a hopeless one speaks for the rest.
  [[nodiscard]] Verdict judge(const Visit& visit, FlaggedMove move, int plies_reduced) const {
    if (move.check() || !may_skip(visit)) {
      return Verdict::Search;
    }
    const Node& node = path_[visit.ply];
    const int depth = move.noisy() ? visit.depth : visit.depth - plies_reduced;
    if (!move.noisy() &&
        (futile_hope(visit, depth) || (features_.has(Feature::LateMoves) &&
                                       merit(node, move) < margins::least_merit(visit.depth)))) {
      return is_hint(visit, move) ? Verdict::Skip : Verdict::SkipAllIdle;
    }
    return features_.has(Feature::Exchanges) &&
                   !exchange_gains(node.position(), move,
                                   -margins::exchange_loss(depth, move.noisy()))
               ? Verdict::Skip
               : Verdict::Search;
  }

  /// In plies, for a late move.
  [[nodiscard]] int reduction(const Visit& visit, FlaggedMove move) const {
    using margins::kPly;
    const bool principal = visit.role == Role::Principal;
    if (!features_.has(Feature::Reductions) || visit.depth < margins::kFirstReducedDepth ||
        visit.moves_tried < (principal ? 2 : 1)) {
      return 0;
    }
    const Node& node = path_[visit.ply];
    int parts = margins::late_move_reduction(visit.depth, visit.moves_tried + 1);
    parts += (visit.role == Role::Cut ? 3 * kPly / 2 : 0) + (visit.improving ? 0 : kPly / 2);
    parts -= (principal ? kPly : 0) + (move.check() ? kPly : 0);
    parts -= move.noisy() || is_hint(visit, move) ? kPly : 0;
    if (!move.noisy()) {
      parts += takes_a_man(node.position(), visit.hash_move) ? 3 * kPly / 4 : 0;
      parts -= merit(node, move) / 10;
    }
    if (!node.in_check) {
      // A large correction marks a position that the evaluation misjudges.
      parts -=
          std::min(4 * std::abs(grades_.plain(node.standing) - evaluator_.score(node.sums)), kPly);
    }
    return std::clamp(parts / kPly, 0, visit.depth - 2);
  }

  /// `plies` have been made in quiescence, and the mover stands `deficit` below alpha.
  [[nodiscard]] bool worth_quiescing(const Node& node, int plies, FlaggedMove move,
                                     Score deficit) const {
    const Kind promotion = move.move().promotion();
    if (!move.noisy() || (promotion != NoKind && promotion != Queen) ||
        (plies >= margins::kWideQuiescencePlies && move.move().to() != node.approach[0] % 64)) {
      return false;
    }
    if (features_.has(Feature::Futility) && promotion == NoKind && !move.check() &&
        !node.in_check &&
        kExchangeValue[victim_of(node.position(), move)] + margins::kCaptureSurplus <= deficit) {
      return false;
    }
    return !features_.has(Feature::QuiescenceExchanges) || exchange_gains(node.position(), move, 0);
  }

 private:
  [[nodiscard]] bool near_leaves(const Visit& visit) const {
    return visit.depth <= margins::kDeepestPruning && !path_[visit.ply].in_check;
  }
  /// Not while the node looks mated, so that a mate score is always proven.
  [[nodiscard]] bool may_skip(const Visit& visit) const {
    return near_leaves(visit) && visit.safe();
  }
  [[nodiscard]] bool is_hint(const Visit& visit, FlaggedMove move) const {
    const auto& killers = path_[visit.ply].killers;
    return move.move() == visit.hash_move || move.move() == killers[0] || move.move() == killers[1];
  }
  [[nodiscard]] int merit(const Node& node, FlaggedMove move) const {
    return history_.merit(node.position(), node.approach, move.move());
  }

  Features features_;
  DrawGrades grades_;
  const Path& path_;
  const History& history_;
  const Evaluator& evaluator_;
};

}  // namespace quadrille
