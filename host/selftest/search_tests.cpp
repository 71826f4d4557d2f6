#include "selftest/search_tests.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "chess/move_generator.hpp"
#include "jobs/batch.hpp"
#include "protocol/network_image.hpp"
#include "quadrille/fen.hpp"
#include "selftest/sampler.hpp"

namespace quadrille {
namespace {

/// Each context has a slice of the table and a history of its own, so each gets jobs.
constexpr int kNetworkJobs = DeepenJob::kMostContexts;
constexpr int kSearchJobs = 2 * DeepenJob::kMostContexts;

void compare_jobs(SelftestStage& stage, const CardSet& cards, std::span<DeepenJob> jobs,
                  std::span<const NetworkJob> network) {
  cards[0].load(network);
  for (DeepenJob& job : jobs) {
    job.weights_id = network.front().weights_id;
  }
  run_batch(cards, jobs);
  const std::vector<bool> agreed = agree_with_emulator(jobs, network);
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    stage.record(agreed[index], fmt::format("depth {} differs from the emulator's in {}",
                                            jobs[index].last_depth, to_fen(jobs[index].position)));
  }
}

struct TableTrial {
  DeepenJob search;
  ExchangeJob afterwards;
};

/// With one context, and no node deep enough for an SDRAM, nothing depends on the link's timing.
TableTrial try_table(Card& card, std::uint32_t weights_id, bool plants) {
  TableTrial trial;
  DeepenJob& job = trial.search;
  job.position = parse_fen(kKnownCounts[2].fen).position;
  job.purpose = Purpose::Shared;
  job.weights_id = weights_id;
  job.forget = true;
  card.run(job);

  std::vector<TableEntry> entries;
  Sampler sampler(4);
  for (const FlaggedMove move : plants ? legal_moves(job.position) : std::vector<FlaggedMove>()) {
    entries.push_back({.key = job.position.after(move.move()).key(),
                       .score = sampler.below(2000) - 1000,
                       .depth = 1 + sampler.below(3),
                       .bound = Bound::Exact});
  }
  plant(card, entries, 1);

  job.forget = false;
  job.last_depth = 3;
  card.run(job);
  card.run(trial.afterwards);
  for (TableEntry& entry : trial.afterwards.from_card) {
    entry.key &= TableEntry::kKeyMask;
  }
  return trial;
}

}  // namespace

void plant(Card& card, const std::vector<TableEntry>& entries, int entry_depth) {
  ExchangeJob planting;
  planting.to_card = entries;
  planting.entry_depth = entry_depth;
  card.run(planting);
  ExchangeJob barrier;
  barrier.entry_depth = entry_depth;
  card.run(barrier);
}

std::vector<bool> agree_with_emulator(std::span<const DeepenJob> jobs,
                                      std::span<const NetworkJob> network) {
  const auto emulator = open_card("emulator");
  emulator->load(network);
  std::vector<bool> agreed;
  for (const DeepenJob& job : jobs) {
    DeepenJob expected = job;
    emulator->run(expected);
    agreed.push_back(job.status == Status::Ok && job.report == expected.report &&
                     job.nodes == expected.nodes);
  }
  return agreed;
}

void test_network(SelftestStage& stage, const CardSet& cards) {
  Sampler sampler(5);
  std::vector<DeepenJob> jobs(kNetworkJobs);
  for (DeepenJob& job : jobs) {
    job.position = sampler.position();
    job.last_depth = 2;
    job.node_limit = 200;
  }
  // Larger weights would leave most activations clipped, which hides a wrong sum.
  compare_jobs(stage, cards, jobs, network_jobs(sampler.network(24)));
}

void test_search(SelftestStage& stage, const CardSet& cards) {
  Sampler sampler(3);
  std::vector<DeepenJob> jobs(kSearchJobs);
  std::ranges::generate(jobs, [&] { return sampler.deepen_job(sampler.position(), 6, 300); });
  compare_jobs(stage, cards, jobs, shipped_network());
}

void test_table(SelftestStage& stage, Card& card) {
  const std::vector<NetworkJob> network = shipped_network();
  const std::uint32_t id = network.front().weights_id;
  const auto emulator = open_card("emulator");
  emulator->load(network);
  const TableTrial unplanted = try_table(*emulator, id, false);
  const TableTrial expected = try_table(*emulator, id, true);
  const TableTrial found = try_table(card, id, true);
  stage.record(found.search.nodes != unplanted.search.nodes,
               "the host's entries made no difference to a search");
  stage.record(
      found.search.report == expected.search.report && found.search.nodes == expected.search.nodes,
      "a search with the host's entries differs from the emulator's");
  stage.record(!found.afterwards.from_card.empty() &&
                   found.afterwards.from_card == expected.afterwards.from_card,
               "the entries that came back differ from the emulator's");
}

}  // namespace quadrille
