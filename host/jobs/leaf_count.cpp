#include "jobs/leaf_count.hpp"

namespace quadrille {
namespace {

/// Enough that contexts seldom stand idle at the end, and that progress moves.
constexpr int kJobsPerContext = 8;
/// A shallower job costs more to send than to count.
constexpr int kShallowestJob = 2;

/// The leaves `depth` plies below each position.
std::vector<std::uint64_t> count_each(const CardSet& cards, const std::vector<Position>& positions,
                                      int depth, const Progress& progress) {
  std::vector<std::uint64_t> leaves(positions.size());
  if (depth <= kShallowestJob || std::ssize(positions) >= kJobsPerContext * cards.contexts()) {
    std::vector<PerftJob> jobs(positions.size());
    for (std::size_t index = 0; index < jobs.size(); ++index) {
      jobs[index].position = positions[index];
      jobs[index].depth = depth;
    }
    run_batch(cards, std::span(jobs), progress);
    for (std::size_t index = 0; index < jobs.size(); ++index) {
      leaves[index] = jobs[index].leaves;
    }
    return leaves;
  }

  const std::vector<MoveList> lists = list_moves(cards, positions);
  std::vector<Position> children;
  std::vector<std::size_t> parents;
  for (std::size_t index = 0; index < lists.size(); ++index) {
    for (const FlaggedMove move : lists[index].moves) {
      children.push_back(positions[index].after(move.move()));
      parents.push_back(index);
    }
  }
  const std::vector<std::uint64_t> below = count_each(cards, children, depth - 1, progress);
  for (std::size_t child = 0; child < below.size(); ++child) {
    leaves[parents[child]] += below[child];
  }
  return leaves;
}

}  // namespace

std::uint64_t count_leaves(const CardSet& cards, const Position& position, int depth,
                           const Progress& progress) {
  return count_each(cards, {position}, depth, progress).front();
}

std::vector<MoveLeaves> divide_leaves(const CardSet& cards, const Position& position, int depth,
                                      const Progress& progress) {
  const std::vector<FlaggedMove> moves = list_moves(cards, {&position, 1}).front().moves;
  std::vector<Position> children;
  children.reserve(moves.size());
  for (const FlaggedMove move : moves) {
    children.push_back(position.after(move.move()));
  }
  const std::vector<std::uint64_t> leaves = count_each(cards, children, depth - 1, progress);
  std::vector<MoveLeaves> divided;
  divided.reserve(moves.size());
  for (std::size_t index = 0; index < moves.size(); ++index) {
    divided.push_back({moves[index].move(), leaves[index]});
  }
  return divided;
}

}  // namespace quadrille
