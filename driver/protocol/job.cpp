#include "quadrille/job.hpp"

#include <algorithm>
#include <stdexcept>

namespace quadrille {
namespace {

void require(bool in_range, const char* complaint) {
  if (!in_range) {
    throw std::invalid_argument(complaint);
  }
}

bool is_weight(int value) { return value >= -Weight::kLimit - 1 && value <= Weight::kLimit; }

}  // namespace

bool SearchJob::in_range() const {
  return depth >= 0 && depth <= wire::kMaxSearchDepth && -kInfinity <= alpha && alpha < beta &&
         beta <= kInfinity && node_limit >= 1 && node_limit <= kMostNodes &&
         bias >= -kMostBias - 1 && bias <= kMostBias && pruning <= kAllPruning &&
         weights_id <= wire::RulesWord::kWeightsMask && past_plies >= 0 &&
         past_plies <= wire::kMaxPastKeys;
}

bool WeightsJob::in_range() const {
  return weights_id <= wire::PartWord::kWeightsMask && part >= 0 && part < wire::kWeightParts &&
         is_weight(tempo) && std::ranges::all_of(squares, [](Weight weight) {
           return is_weight(weight.opening) && is_weight(weight.ending);
         });
}

WeightsJobs jobs_to_load(const Weights& weights) {
  WeightsJobs jobs;
  const std::uint32_t id = weights.id();
  for (int part = 0; part < wire::kWeightParts; ++part) {
    jobs[part] = {{}, id, part, weights.tempo, weights.squares[part]};
  }
  return jobs;
}

void require_in_range(const GenerateJob& job) {
  require(job.in_range(), "a generate job's mode, skip or count is out of range");
}

void require_in_range(const PerftJob& job) {
  require(job.in_range(), "a perft job's depth is out of range");
}

void require_in_range(const SearchJob& job) {
  require(job.in_range(),
          "a search job's depth, window, node limit, bias, pruning, weights id or number of past "
          "keys is out of range");
}

void require_in_range(const WeightsJob& job) {
  require(job.in_range(), "a weights job's id, part or one of its weights is out of range");
}

}  // namespace quadrille
