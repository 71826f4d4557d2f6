// Search jobs on the RTL, against the emulator.
#include <cmath>

#include "Vcore.h"
#include "emulator/job_search.hpp"
#include "quadrille/fen.hpp"
#include "rtl/core_transport.hpp"
#include "search/bench_positions.hpp"
#include "search/weights.hpp"
#include "selftest/sampler.hpp"
#include "support/catch.hpp"
#include "support/core_run.hpp"
#include "support/search_cases.hpp"

namespace quadrille::testing {
namespace {

void require_agreement(const Weights& weights, std::vector<SearchJob> jobs) {
  const Evaluator evaluator(weights);
  const CoreRun run = run_on(*timed::rtl_core(reference_board()), weights, std::move(jobs), 24);
  for (const SearchJob& job : run.jobs) {
    SearchJob expected = job;
    emulator::search(expected, evaluator);
    CAPTURE(to_fen(job.position), job.depth, job.alpha, job.beta, job.pruning, job.node_limit);
    CAPTURE(job.score, expected.score, job.nodes, expected.nodes);
    REQUIRE(emulator::agrees_with(job, evaluator));
  }
}

double error(std::uint64_t modelled, std::uint64_t simulated) {
  return std::abs(static_cast<double>(modelled) / static_cast<double>(simulated) - 1);
}

/// Null windows near the true score, in ordinary positions.
std::vector<SearchJob> ordinary_jobs(int count, int depth) {
  Sampler sampler(1);
  std::vector<SearchJob> jobs(count);
  for (SearchJob& job : jobs) {
    job.position = parse_fen(kBenchPositions[sampler.below(kBenchPositions.size())]).position;
    job.depth = 2;
    emulator::search(job, Evaluator(shipped_weights()));
    job.alpha = job.score + sampler.below(80) - 40;
    job.beta = job.alpha + 1;
    job.depth = 1 + sampler.below(depth);
    job.node_limit = 3000;
  }
  return jobs;
}

}  // namespace

TEST_CASE("Any search job gets the emulator's reply", "[search_jobs]") {
  Sampler sampler(1);
  for (const Weights& weights :
       {shipped_weights(), sampler.weights(60), sampler.weights(Weight::kLimit)}) {
    std::vector<SearchJob> jobs(500);
    std::ranges::generate(jobs, [&] { return sampler.search_job(sampler.position(), 9, 600); });
    require_agreement(weights, jobs);
  }
}

TEST_CASE("So do jobs that soon meet a rare rule", "[search_jobs]") {
  Sampler sampler(2);
  std::vector<SearchJob> jobs;
  for (int round = 0; round < 25; ++round) {
    for (const std::string_view fen : kRuleCases) {
      jobs.push_back(sampler.search_job(parse_fen(fen).position, wire::kMaxSearchDepth, 1500));
    }
  }
  require_agreement(shipped_weights(), jobs);
}

TEST_CASE("So do jobs that come to the end of the stack", "[search_jobs]") {
  Sampler sampler(5);
  std::vector<SearchJob> jobs;
  for (int tries = 0; jobs.size() < 16; ++tries) {
    REQUIRE(tries < 2000);
    SearchJob job = sampler.search_job(parse_fen(kAllQueens).position, wire::kMaxSearchDepth, 2000);
    job.pruning = 0;
    const Evaluator evaluator(shipped_weights());
    emulator::JobSearch search(job, evaluator, [] {});
    search.run();
    if (search.deepest_ply() == wire::kMaxSearchPly) {
      jobs.push_back(job);
    }
  }
  require_agreement(shipped_weights(), jobs);
}

TEST_CASE("So do jobs whose sums are as large as they can be", "[search_jobs]") {
  Sampler sampler(3);
  Weights weights;
  for (auto& table : weights.squares) {
    for (Square square = 0; square < 64; ++square) {
      // One side can stand on all the best squares while the other stands on the worst.
      const auto value =
          static_cast<std::int16_t>(file_of(square) < 4 ? Weight::kLimit : -Weight::kLimit - 1);
      table[square] = {value, static_cast<std::int16_t>(-1 - value)};
    }
  }
  std::vector<SearchJob> jobs;
  for (const std::string_view fen : {"4nnkn/4pppp/4pppp/4nnnn/NNNN4/PPPP4/PPPP4/NKNN4 w - - 0 1",
                                     "4nnkn/4pppp/4pppp/8/8/PPPP4/PPPP4/NKNN4 b - - 0 1",
                                     "4bbkb/4pppp/4pppp/5nnn/NNN5/PPPP4/PPPP4/BKBB4 w - - 0 1"}) {
    for (int round = 0; round < 16; ++round) {
      jobs.push_back(sampler.search_job(parse_fen(fen).position, 4, 300));
    }
  }
  require_agreement(weights, jobs);
}

TEST_CASE("A node takes at most three clocks, and the model knows how many", "[search_jobs]") {
  const std::vector<SearchJob> jobs = ordinary_jobs(300, 7);
  // With no more jobs than contexts, each job's own time can be compared.
  const int in_flight = GENERATE(16, 32);
  const CoreRun rtl =
      run_on(*timed::rtl_core(reference_board()), shipped_weights(), jobs, in_flight);
  const CoreRun model =
      run_on(*timed::costed_core(reference_board()), shipped_weights(), jobs, in_flight);
  CHECK(rtl.clocks_a_node <= 3);
  CHECK(error(model.total, rtl.total) < 0.1);
  for (std::size_t index = 0; in_flight == 16 && index < jobs.size(); ++index) {
    if (rtl.jobs[index].nodes > 200) {
      CHECK(error(model.clocks[index], rtl.clocks[index]) < 0.1);
    }
  }
}

TEST_CASE("After a reset in mid-search, a job is refused until the weights are whole",
          "[search_jobs]") {
  Sampler sampler(4);
  const Weights& weights = shipped_weights();
  const WeightsJobs parts = jobs_to_load(weights);
  std::vector<SearchJob> jobs = ordinary_jobs(20, 3);
  CoreTransport<Vcore> core;
  for (int round = 0; round < 30; ++round) {
    const int parts_sent = round % 2 == 0 ? wire::kWeightParts : sampler.below(wire::kWeightParts);
    for (int part = 0; part < parts_sent; ++part) {
      core.send(wire::encode_request(parts[part], wire::kTagCount - 1 - part));
    }
    for (int tag = 0; tag < std::ssize(jobs); ++tag) {
      jobs[tag].weights_id = weights.id();
      core.send(wire::encode_request(jobs[tag], tag));
    }
    std::vector<wire::Packet> replies;
    for (int clocks = 2000 + sampler.below(2000); clocks > 0; --clocks) {
      core.tick(true, true, replies);
    }
    core.reset();
    REQUIRE(std::ssize(replies) > parts_sent);
    for (const wire::Packet& reply : std::span(replies).subspan(parts_sent)) {
      SearchJob job = jobs.at(wire::ReplyHeader::unpack(reply[0]).tag);
      wire::decode_reply(reply, job);
      REQUIRE((parts_sent == wire::kWeightParts ? emulator::agrees_with(job, Evaluator(weights))
                                                : job.status == Status::OtherWeights));
    }
  }
}

}  // namespace quadrille::testing
