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

}  // namespace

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

void require_in_range(const GenerateJob& job) {
  require(job.in_range(), "a generate job's mode, skip or count is out of range");
}

void require_in_range(const PerftJob& job) {
  require(job.in_range(), "a perft job's depth is out of range");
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
