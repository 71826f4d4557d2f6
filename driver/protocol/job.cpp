#include "quadrille/job.hpp"

#include <algorithm>
#include <stdexcept>

#include "quadrille/deepen.hpp"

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

bool DeepenJob::in_range() const {
  const int most_contexts = purpose == Purpose::Shared ? kMostContexts : 1;
  return purpose <= Purpose::CheckingMate && contexts >= 1 && contexts <= most_contexts &&
         first_depth >= 1 && first_depth <= last_depth && last_depth <= wire::kMaxDeepenDepth &&
         -kInfinity <= alpha && alpha < beta && beta <= kInfinity && margin >= 0 &&
         margin <= kMostMargin && age >= 0 && age < kAges && techniques <= kAllTechniques &&
         std::ssize(game_keys) <= wire::kMaxGameKeys &&
         std::ssize(root_moves) <= wire::kMaxRootMoves &&
         std::ranges::count(root_moves, Move{}) == 0;
}

bool ExchangeJob::in_range() const {
  const auto is_depth = [](int depth) { return depth >= 0 && depth <= wire::kMaxDeepenDepth; };
  return std::ssize(to_card) <= wire::kMaxEntries && most_entries >= 0 &&
         most_entries <= wire::kMaxEntries && is_depth(entry_depth) && is_depth(report_depth) &&
         std::ranges::all_of(to_card, [&](const TableEntry& entry) {
           return is_depth(entry.depth) && std::abs(entry.score) <= wire::kMaxTableScore;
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

void require_in_range(const DeepenJob& job) {
  require(job.in_range(),
          "a deepen job's contexts, depths, window, margin, age, techniques, game keys or root "
          "moves are out of range");
}

void require_in_range(const ExchangeJob& job) {
  require(job.in_range(), "an exchange job's counts, depths or scores are out of range");
}

void require_in_range(const NetworkJob& job) {
  require(job.in_range(), "a network job's part is out of range");
}

}  // namespace quadrille
