#include "emulator/run.hpp"

#include <boost/context/fiber.hpp>
#include <vector>

#include "chess/move_generator.hpp"
#include "chess/perft.hpp"
#include "emulator/job_search.hpp"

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

/// The search is recursive, so it waits between slices on a stack of its own.
class SearchRun final : public Run {
 public:
  SearchRun(SearchJob& job, std::shared_ptr<const TableEvaluator> evaluator)
      : evaluator_(std::move(evaluator)),
        search_(job, *evaluator_, [this] { caller_ = std::move(caller_).resume(); }) {}

  bool advance() override {
    // A job that is aborted in the queue never needs a stack.
    if (!self_) {
      self_ = {std::allocator_arg, boost::context::fixedsize_stack(kStackBytes),
               [this](boost::context::fiber&& caller) {
                 caller_ = std::move(caller);
                 search_.run();
                 return std::move(caller_);
               }};
    }
    self_ = std::move(self_).resume();
    return !self_;
  }

  [[nodiscard]] std::uint64_t passes() const override {
    return kOpeningPasses + search_.passes() + kClosingPasses;
  }

 private:
  static constexpr std::size_t kStackBytes = 120U << 10U;

  std::shared_ptr<const TableEvaluator> evaluator_;
  JobSearch search_;
  boost::context::fiber caller_;
  boost::context::fiber self_;
};

}  // namespace

std::unique_ptr<Run> start(PerftJob& job, std::optional<Leaves> leaves) {
  static_cast<Job&>(job) = {};
  job.leaves = 0;
  return std::make_unique<PerftRun>(job, leaves);
}

std::unique_ptr<Run> start(SearchJob& job, std::shared_ptr<const TableEvaluator> evaluator) {
  static_cast<Job&>(job) = {};
  job.forget_reply();
  return std::make_unique<SearchRun>(job, std::move(evaluator));
}

}  // namespace quadrille::emulator
