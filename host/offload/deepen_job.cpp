#include "offload/deepen_job.hpp"

#include <algorithm>

#include "chess/move_generator.hpp"
#include "chess/stalemate.hpp"

namespace quadrille {
namespace {

constexpr Score kAspirationMargin = 12;

/// A technique needs its own name, and that of the host's step that does the same.
unsigned techniques_of(Features features) {
  constexpr auto kKin = std::to_array<std::pair<Technique, Feature>>(
      {{Technique::NullMove, Feature::NullMove},
       {Technique::Reductions, Feature::Lmr},
       {Technique::Futility, Feature::Futility},
       {Technique::LateMoves, Feature::LateMovePruning},
       {Technique::Exchanges, Feature::See},
       {Technique::CheckExtension, Feature::CheckExtension},
       {Technique::SingularExtension, Feature::SingularExtension},
       {Technique::History, Feature::History},
       {Technique::Correction, Feature::CorrectionHistory}});
  unsigned techniques = features.card_bits() & DeepenJob::kAllTechniques;
  for (const auto& [technique, feature] : kKin) {
    techniques &= features.has(feature) ? ~0U : ~static_cast<unsigned>(technique);
  }
  return techniques;
}

}  // namespace

bool fits_a_job(const Game& game) { return std::ssize(game.repeated()) <= wire::kMaxGameKeys; }

DeepenJob deepen_job(const Game& game, Features features, int last_depth, std::uint64_t salt) {
  DeepenJob job;
  job.position = game.position();
  job.salt = salt;
  const std::span<const Position> repeated = game.repeated();
  for (const Position& position :
       repeated.last(std::min<std::size_t>(repeated.size(), wire::kMaxGameKeys))) {
    job.game_keys.push_back(DeepenJob::game_key(position.key() ^ salt));
  }
  job.last_depth = std::min(last_depth, wire::kMaxDeepenDepth);
  job.margin = features.has(Feature::Aspiration) ? kAspirationMargin : 0;
  job.techniques = techniques_of(features);
  job.grade_draws = features.has(Feature::DrawDifferentiation);
  return job;
}

Variation checked_variation(const Report& report, Game game, DrawGrades grades) {
  Variation variation = {.line = {},
                         .score = grades.plain(report.score),
                         .depth = report.depth,
                         .lower_bound = report.bound == Bound::Lower};
  for (const Move move : report.line) {
    if (std::ranges::count(legal_moves(game.position()), move, &FlaggedMove::move) == 0) {
      break;
    }
    const bool claimable = game.can_claim_in(game.position().after(move));
    game.play(variation.line.emplace_back(move));
    if (claimable || is_dead(game.position())) {
      break;
    }
  }
  const int plies = static_cast<int>(variation.line.size());
  const bool shown = is_checkmate(game.position()) && report.bound != Bound::Upper &&
                     plies % 2 == 1 && report.score == mates_at(plies);
  if (variation.score > kDecisive && !shown) {
    variation.score = kDecisive;
    variation.lower_bound = true;
  }
  return variation;
}

}  // namespace quadrille
