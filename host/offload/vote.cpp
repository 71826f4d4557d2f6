#include "offload/vote.hpp"

#include <algorithm>
#include <map>

#include "chess/move_generator.hpp"

namespace quadrille {
namespace {

/// Reports this much shallower than the deepest are out of date.
constexpr int kStaleDepth = 3;
/// What the lowest score still counts for.
constexpr int kLeastLead = 14;
/// The host's search is better than a context's, and has heard from them all.
constexpr int kHostVotes = 3;

/// The report's line as far as it is legal and the game goes on. A mate that it does not show to
/// the end becomes a bound, which still outvotes any evaluation.
Variation checked(const Report& report, Game game, DrawGrades grades) {
  Variation variation = {.line = {}, .score = grades.plain(report.score),
                         .depth = report.depth,
                         .lower_bound = report.bound == Bound::Lower};
  const bool knew_the_game = std::ssize(game.repeated()) <= wire::kMaxGameKeys;
  for (const Move move : report.line) {
    if (std::ranges::count(legal_moves(game.position()), move, &FlaggedMove::move) == 0) {
      break;
    }
    const bool claimable = game.can_claim_in(game.position().after(move));
    game.play(move);
    // Which draw to enter is the host's affair.
    if (claimable && variation.line.empty()) {
      return {};
    }
    variation.line.push_back(move);
    if (claimable || is_dead(game.position())) {
      break;
    }
  }
  const bool mates = game.position().checkers() != 0 && legal_moves(game.position()).empty();
  const int plies = static_cast<int>(variation.line.size());
  if (is_mate(report.score) &&
      !(mates && knew_the_game && plies % 2 == 1 && report.score == mates_at(plies))) {
    variation.score = std::clamp(report.score, -wire::kMaxTableScore, wire::kMaxTableScore);
    variation.lower_bound = true;
  }
  return variation;
}

}  // namespace

Variation vote(const Variation& host, std::span<const Report> reports, const Game& game,
               DrawGrades grades, Features features) {
  int deepest = host.depth;
  for (const Report& report : reports) {
    deepest = std::max(deepest, report.depth);
  }
  std::vector<Variation> voters = {host};
  for (const Report& report : reports) {
    if (report.score > -wire::kMaxTableScore &&
        (report.depth > deepest - kStaleDepth || is_mate(report.score))) {
      if (Variation voter = checked(report, game, grades); !voter.line.empty()) {
        voters.push_back(std::move(voter));
      }
    }
  }

  // What is proven needs no vote.
  const Variation& highest = *std::ranges::max_element(voters, {}, &Variation::score);
  if (host.score < -wire::kMaxTableScore) {
    return host;
  }
  if (is_mate(highest.score) || std::ranges::count_if(reports, [&](const Report& report) {
                                  return report.score >= kMateBound;
                                }) + (host.score > wire::kMaxTableScore ? 1 : 0) > 0) {
    return highest;
  }

  const Score lowest = std::ranges::min(voters, {}, &Variation::score).score;
  std::map<unsigned, std::int64_t> votes;
  for (const Variation& voter : voters) {
    votes[voter.best_move().bits()] += std::int64_t{voter.score - lowest + kLeastLead} *
                                       voter.depth * (&voter == voters.data() ? (features.has(CardFeature::Hb) ? kHostVotes : 1) : 1);
  }
  return std::ranges::max(voters, {}, [&](const Variation& voter) {
    return std::tuple(features.has(CardFeature::Hc) ? 0 : voter.depth, votes[voter.best_move().bits()], !voter.lower_bound, voter.depth);
  });
}

}  // namespace quadrille
