#include "jobs/batch.hpp"

#include <numeric>

namespace quadrille {

std::vector<MoveList> list_moves(const CardSet& cards, std::vector<GenerateJob> jobs) {
  std::vector<MoveList> lists(jobs.size());
  std::vector<std::size_t> owners(jobs.size());
  std::iota(owners.begin(), owners.end(), 0);
  while (!jobs.empty()) {
    run_batch(cards, std::span(jobs));
    std::size_t unfinished = 0;
    for (std::size_t index = 0; index < jobs.size(); ++index) {
      GenerateJob& job = jobs[index];
      MoveList& list = lists[owners[index]];
      list.in_check = job.in_check;
      list.moves.insert(list.moves.end(), job.moves().begin(), job.moves().end());
      if (job.found == job.count) {
        job.skip += job.count;
        owners[unfinished] = owners[index];
        jobs[unfinished++] = job;
      }
    }
    jobs.resize(unfinished);
  }
  return lists;
}

std::vector<MoveList> list_moves(const CardSet& cards, std::span<const Position> positions) {
  std::vector<GenerateJob> jobs(positions.size());
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    jobs[index].position = positions[index];
  }
  return list_moves(cards, std::move(jobs));
}

}  // namespace quadrille
