#include "emulator/run.hpp"

#include <algorithm>
#include <vector>

#include "chess/move_generator.hpp"
#include "chess/perft.hpp"

namespace quadrille::emulator {
namespace {

/// A pass makes a move. A node that goes down into its last move needs one more to find that out.
std::uint64_t passes_below(const Position& position, int plies_made) {
  std::uint64_t passes = 0;
  for (int plies = 1; plies <= plies_made; ++plies) {
    passes += perft(position, plies) + (plies < plies_made ? perft(position, plies - 1) : 0);
  }
  return passes;
}

class PerftRun final : public Run {
 public:
  PerftRun(PerftJob& job, std::optional<Leaves> leaves)
      : job_(job), lane_(leaves), uncounted_{{job.position, job.depth}} {}

  bool advance() override {
    const auto [position, depth] = uncounted_.back();
    uncounted_.pop_back();
    if (depth <= kSliceDepth) {
      leaves_ += perft(position, depth);
      passes_ += lane_ ? passes_below(position, depth - (lane_ == Leaves::Counted ? 1 : 0)) : 0;
    } else {
      for (const FlaggedMove move : legal_moves(position)) {
        uncounted_.push_back({position.after(move.move()), depth - 1});
        ++passes_;
      }
    }
    if (uncounted_.empty()) {
      job_.leaves = leaves_;
      job_.done = true;
    }
    return job_.done;
  }

  [[nodiscard]] std::uint64_t passes() const override { return passes_; }

 private:
  static constexpr int kSliceDepth = 4;

  struct Subtree {
    Position position;
    int depth;
  };

  PerftJob& job_;
  std::optional<Leaves> lane_;
  std::vector<Subtree> uncounted_;
  std::uint64_t leaves_ = 0;
  std::uint64_t passes_ = kOpeningPasses + kClosingPasses;
};

}  // namespace

std::unique_ptr<Run> start(PerftJob& job, std::optional<Leaves> leaves) {
  static_cast<Job&>(job) = {};
  job.leaves = 0;
  return std::make_unique<PerftRun>(job, leaves);
}

/// A pass for each move, and one for each hint, which either fails or is found again.
int passes_of(const GenerateJob& job) {
  const auto hints = std::ranges::count_if(
      std::array{job.hash_move, job.killers[0], job.killers[1]}, &Move::operator bool);
  return kOpeningPasses + std::max(1, job.skip + job.found + static_cast<int>(hints));
}

}  // namespace quadrille::emulator
