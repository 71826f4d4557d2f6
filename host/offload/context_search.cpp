#include "offload/context_search.hpp"

#include <algorithm>

#include "chess/move_generator.hpp"
#include "jobs/card_set.hpp"
#include "offload/deepen_job.hpp"
#include "quadrille/error.hpp"

namespace quadrille {
namespace {

/// Of one context. The emulator and the RTL have no clock, so theirs are a typical host's.
double passes_a_millisecond(const Card& card) {
  constexpr double kEmulatorKhz = 3000;
  constexpr double kSimulatedKhz = 30;
  const Identity& identity = card.identity();
  const double khz = is_emulator(card) ? kEmulatorKhz : kSimulatedKhz;
  return (identity.clock_khz != 0 ? identity.clock_khz : khz) / identity.contexts;
}

/// 0 for no limit.
std::uint32_t node_limit_for(const Limits& limits, const Card& card) {
  constexpr double kPassesANode = 1.8;
  // A host's last iteration takes it about this far past a soft limit.
  constexpr int kSoftOvershoot = 2;
  if (!limits.nodes && !limits.soft_nodes && !limits.movetime) {
    return 0;
  }
  double nodes = static_cast<double>(limits.nodes.value_or(UINT32_MAX));
  if (limits.soft_nodes) {
    nodes = std::min(nodes, static_cast<double>(kSoftOvershoot * *limits.soft_nodes));
  }
  if (limits.movetime) {
    const double passes =
        static_cast<double>(limits.movetime->count()) * passes_a_millisecond(card);
    nodes = std::min(nodes, passes / kPassesANode);
  }
  return static_cast<std::uint32_t>(std::clamp<double>(nodes, 1, UINT32_MAX));
}

class ContextSearch {
 public:
  ContextSearch(const Game& game, const Limits& limits, Features features,
                const std::function<void(DeepenJob&)>& run)
      : game_(game),
        grades_(features),
        run_(run),
        job_(limits.mate ? deepen_job(game, features.without(kSelectiveFeatures),
                                      std::min(limits.depth, 2 * *limits.mate))
                         : deepen_job(game, features, limits.depth)) {
    // The table keeps no mate, so its cutoffs could hide one.
    job_.techniques &= limits.mate ? ~static_cast<unsigned>(Technique::Table) : ~0U;
  }

  /// The best of `moves`, which are all of the root's unless `listed`. A job can list only so many.
  Variation best_of(std::span<const Move> moves, bool listed, std::uint32_t node_limit) {
    const std::size_t most = listed ? wire::kMaxRootMoves : moves.size();
    const std::size_t jobs = (moves.size() + most - 1) / most;
    std::optional<Variation> best;
    for (std::size_t first = 0; first < moves.size(); first += most) {
      const auto part = moves.subspan(first, std::min(most, moves.size() - first));
      job_.root_moves.assign(part.begin(), listed ? part.end() : part.begin());
      job_.node_limit = static_cast<std::uint32_t>((node_limit + jobs - 1) / jobs);
      Variation found = variation_of(report());
      if (!best || found.score > best->score) {
        best = std::move(found);
      }
    }
    return *best;
  }

  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }
  [[nodiscard]] std::uint64_t jobs() const { return jobs_; }

 private:
  Report ask(DeepenJob job) {
    run_(job);
    nodes_ += job.nodes;
    ++jobs_;
    return job.report;
  }

  /// A loss is proven only once every move has been searched. If the limit leaves that open, or
  /// leaves no move at all, a second job stops after the iteration before.
  Report report() {
    Report first = ask(job_);
    if (!first.line.empty() && (first.whole || first.score >= -wire::kMaxEvaluation - kDrawBand)) {
      return first;
    }
    DeepenJob shorter = job_;
    shorter.last_depth = std::max(first.depth - 1, 1);
    shorter.node_limit = 0;
    return ask(shorter);
  }

  [[nodiscard]] Variation variation_of(const Report& report) const {
    Variation variation = checked_variation(report, game_, grades_);
    if (variation.line.empty()) {
      throw CardError("a context of the card reported no legal move");
    }
    // No entry holds a mate, so this one is proven even where its line is too long to report.
    const bool proven = is_mate(report.score) && report.bound != Bound::Upper;
    variation.score = proven ? report.score : std::max(variation.score, -kDecisive);
    variation.lower_bound = proven ? report.bound == Bound::Lower : variation.lower_bound;
    return variation;
  }

  const Game& game_;
  DrawGrades grades_;
  const std::function<void(DeepenJob&)>& run_;
  DeepenJob job_;
  std::uint64_t nodes_ = 0;
  std::uint64_t jobs_ = 0;
};

}  // namespace

SearchResult search_on_context(const Game& game, const Limits& limits, Features features,
                               const Card& card, const std::function<void(DeepenJob&)>& run) {
  std::vector<Move> moves;
  for (const FlaggedMove move : legal_moves(game.position())) {
    if (limits.root_moves.empty() || std::ranges::count(limits.root_moves, move.move()) != 0) {
      moves.push_back(move.move());
    }
  }
  SearchResult result;
  result.offloaded = true;
  if (moves.empty()) {
    result.score = game.position().checkers() != 0 ? mated_at(0) : kDraw;
    return result;
  }

  ContextSearch search(game, limits, features, run);
  const std::size_t wanted = std::min<std::size_t>(limits.variations, moves.size());
  const auto share =
      static_cast<std::uint32_t>((node_limit_for(limits, card) + wanted - 1) / wanted);
  std::vector<Variation> lines;
  while (lines.size() < wanted) {
    lines.push_back(search.best_of(moves, !lines.empty() || !limits.root_moves.empty(), share));
    std::erase(moves, lines.back().best_move());
  }
  std::ranges::stable_sort(lines, std::greater(), &Variation::score);
  static_cast<Variation&>(result) = lines.front();
  result.runners_up.assign(lines.begin() + 1, lines.end());
  result.nodes = result.card_nodes = search.nodes();
  result.jobs = search.jobs();
  return result;
}

}  // namespace quadrille
