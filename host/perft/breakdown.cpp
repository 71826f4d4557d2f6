#include "perft/breakdown.hpp"

#include <algorithm>

namespace quadrille {
namespace {

/// Positions handled at once at each ply, which bounds the memory used.
constexpr std::size_t kBatch = 512;

class Walk {
 public:
  Walk(const CardSet& cards, const Progress& progress) : cards_(cards), progress_(progress) {}

  /// `share` is the part of the whole tree that these positions stand for.
  void visit(std::span<const Position> positions, int depth, double share) {
    const std::vector<MoveList> lists = list_moves(cards_, positions);
    std::vector<Position> children;
    for (std::size_t index = 0; index < lists.size(); ++index) {
      for (const FlaggedMove move : lists[index].moves) {
        if (depth == 1) {
          tally(move);
        }
        if (depth > 1 || move.check()) {
          children.push_back(positions[index].after(move.move()));
        }
      }
    }
    if (depth == 1 || children.empty()) {
      tally_mates(children);
      done_ += share;
      if (progress_) {
        progress_(done_);
      }
      return;
    }
    for (std::size_t first = 0; first < children.size(); first += kBatch) {
      const std::size_t size = std::min(kBatch, children.size() - first);
      visit(std::span(children).subspan(first, size), depth - 1,
            share * static_cast<double>(size) / static_cast<double>(children.size()));
    }
  }

  [[nodiscard]] const Breakdown& totals() const { return totals_; }

 private:
  void tally(FlaggedMove move) {
    const auto count = [](std::uint64_t& total, bool fits) { total += fits ? 1 : 0; };
    ++totals_.leaves;
    count(totals_.captures, move.capture());
    count(totals_.en_passant, move.en_passant());
    count(totals_.castles, move.castle());
    count(totals_.promotions, move.move().promotion() != NoKind);
    count(totals_.checks, move.check());
    count(totals_.discovered_checks, move.discovered_check() && !move.double_check());
    count(totals_.double_checks, move.double_check());
  }

  void tally_mates(const std::vector<Position>& checked) {
    std::vector<GenerateJob> jobs(checked.size());
    for (std::size_t index = 0; index < jobs.size(); ++index) {
      jobs[index].position = checked[index];
      jobs[index].count = 1;
    }
    run_batch(cards_, std::span(jobs));
    totals_.checkmates += std::ranges::count(jobs, 0, &GenerateJob::found);
  }

  const CardSet& cards_;
  const Progress& progress_;
  Breakdown totals_;
  double done_ = 0;
};

}  // namespace

Breakdown break_down(const CardSet& cards, const Position& position, int depth,
                     const Progress& progress) {
  if (depth == 0) {
    return {.leaves = 1};
  }
  Walk walk(cards, progress);
  walk.visit({&position, 1}, depth, 1);
  return walk.totals();
}

}  // namespace quadrille
