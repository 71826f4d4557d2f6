#include "offload/vote.hpp"

#include <algorithm>
#include <map>

namespace quadrille {
namespace {

/// What the lowest score still counts for.
constexpr int kLeastLead = 14;

struct Voter {
  Variation variation;
  Score claimed = 0;   ///< which may be a mate that the line does not show
  bool speaks = true;  ///< its line and score may be the result
};

/// The host comes first.
std::vector<Voter> voters_of(const Variation& host, std::span<const Report> reports,
                             const Game& game, DrawGrades grades) {
  const auto enters_claim = [&](const Variation& variation) {
    return game.can_claim_in(game.position().after(variation.best_move()));
  };
  int deepest = host.depth;
  for (const Report& report : reports) {
    deepest = std::max(deepest, report.depth);
  }
  std::vector<Voter> voters = {{host, host.score}};
  for (const Report& report : reports) {
    const bool speaks = report.bound != Bound::Upper;
    const bool mate = speaks && is_mate(report.score);
    if (report.score < -kDecisive || (report.depth < deepest - kVotingDepths && !mate)) {
      continue;
    }
    const Variation variation = checked_variation(report, game, grades);
    if (variation.line.empty()) {
      continue;
    }
    if (!enters_claim(variation)) {
      voters.push_back({variation, mate ? report.score : variation.score, speaks});
    } else if (enters_claim(host)) {
      // Which draw to enter is the host's affair.
      voters.push_back({host, host.score, false});
    }
  }
  return voters;
}

}  // namespace

Variation vote(const Variation& host, std::span<const Report> reports, const Game& game,
               DrawGrades grades) {
  if (host.score < -wire::kMaxTableScore) {
    return host;
  }
  const std::vector<Voter> voters = voters_of(host, reports, game, grades);

  // A mate needs no vote: the shortest that is shown, or else the shortest.
  const Voter& surest = *std::ranges::max_element(voters, {}, [](const Voter& voter) {
    return std::pair(is_mate(voter.variation.score), voter.claimed);
  });
  if (is_mate(surest.claimed) || host.score > kDecisive) {
    return surest.variation;
  }

  const auto score_of = [](const Voter& voter) { return voter.variation.score; };
  const Score lowest = score_of(*std::ranges::min_element(voters, {}, score_of));
  std::map<unsigned, int> votes;
  for (const Voter& voter : voters) {
    votes[voter.variation.best_move().bits()] +=
        (score_of(voter) - lowest + kLeastLead) * voter.variation.depth;
  }
  const auto rank = [&](const Voter& voter) {
    const Variation& own = voter.variation;
    return std::tuple(voter.speaks, votes[own.best_move().bits()], !own.lower_bound, own.depth);
  };
  return std::ranges::max_element(voters, {}, rank)->variation;
}

}  // namespace quadrille
