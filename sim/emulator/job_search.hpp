#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "eval/table_evaluator.hpp"
#include "quadrille/job.hpp"

namespace quadrille::emulator {

/// The card's alpha-beta search, as docs/jobs.md defines it.
class JobSearch {
 public:
  /// `pause` is called every few hundred passes. `job` and `evaluator` must outlive this.
  JobSearch(SearchJob& job, const TableEvaluator& evaluator, std::function<void()> pause)
      : job_(job), evaluator_(evaluator), pause_(std::move(pause)) {}

  /// Fills in the job's reply.
  void run();
  /// The passes that a lane would have made so far, but for a few that hints waste.
  [[nodiscard]] std::uint64_t passes() const { return passes_; }
  [[nodiscard]] int deepest_ply() const { return deepest_ply_; }

 private:
  /// Few, because a timed card runs this far ahead of its clock, in vain if the job is aborted.
  static constexpr std::uint64_t kPassesBetweenPauses = 256;

  struct Node;
  class MoveList;

  void count_passes(int passes);
  /// Counts a node whose position, accumulator, window and depths are set, and gives its score.
  Score enter(Node& node);
  Score score_of(Node& node);
  /// The node's score, if it needs no search.
  [[nodiscard]] std::optional<Score> leaf_score(const Node& node) const;
  [[nodiscard]] bool repeats(const Node& node) const;
  /// What the node scores without a capture or a promotion, if only those are to be searched.
  [[nodiscard]] std::optional<Score> stand_pat_of(const Node& node) const;
  void search(Node& node);
  void try_null_move(Node& node, Node& child);
  /// Whether quiescence gives up on this move and all after it.
  [[nodiscard]] bool delta_prunes(const Node& node, FlaggedMove move) const;
  void try_move(Node& node, FlaggedMove move, Node& child);
  [[nodiscard]] std::uint32_t key_change(const Node& node, Move move) const;

  SearchJob& job_;
  const TableEvaluator& evaluator_;
  std::function<void()> pause_;
  std::uint64_t passes_ = 0;
  std::uint64_t next_pause_ = kPassesBetweenPauses;
  int nodes_ = 0;
  int deepest_ply_ = 0;
  bool spent_ = false;  ///< the node limit has been reached
  /// By ply, after the job's past keys.
  std::array<std::uint32_t, wire::kMaxPastKeys + wire::kMaxSearchPly + 1> keys_{};
};

/// Runs a job that is `in_range` to its end, whatever weights it names.
void search(SearchJob& job, const TableEvaluator& evaluator);

/// Whether another card's reply to `job` is the emulator's.
bool agrees_with(const SearchJob& job, const TableEvaluator& evaluator);

}  // namespace quadrille::emulator
