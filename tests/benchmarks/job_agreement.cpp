// Runs seeded search jobs from the games of a PGN file on the RTL, the emulator and the clock-cost
// model, and prints how they compare. It fails if a reply differs.
#include <fmt/format.h>

#include <cmath>
#include <iostream>

#include "emulator/job_search.hpp"
#include "eval/weights_file.hpp"
#include "formats/pgn.hpp"
#include "quadrille/draws.hpp"
#include "quadrille/fen.hpp"
#include "selftest/sampler.hpp"
#include "support/core_run.hpp"

namespace quadrille::testing {
namespace {

constexpr int kLargeNodes = 20'000;
constexpr int kInFlight = 24;

/// Each with its true past.
std::vector<SearchJob> positions_of(const std::string& path) {
  std::vector<SearchJob> jobs;
  LineReader text({path});
  read_pgn(
      text, CastlingLetters::Outermost, warn_nobody,
      [&](PgnGame& game) {
        std::vector<Position> past = {game.start};
        for (const PgnMove& played : game.moves) {
          SearchJob& job = jobs.emplace_back();
          job.position = past.back().after(played.move);
          job.past_plies = std::min(
              {wire::kMaxPastKeys, job.position.halfmove_clock(), static_cast<int>(past.size())});
          for (int back = 0; back < job.past_plies; ++back) {
            job.past_keys[back] = repetition_key(job.position, past.rbegin()[back]);
          }
          past.push_back(job.position);
        }
      },
      refuse_game);
  return jobs;
}

/// As the engine sends them: every kind of pruning, and mostly a null window near the true score.
SearchJob job_at(SearchJob job, int depth, Sampler& sampler, const TableEvaluator& evaluator) {
  job.depth = 2;
  emulator::search(job, evaluator);
  job.hash_move = sampler.below(2) == 0 ? job.best_move : Move{};
  job.alpha = std::clamp(job.score + sampler.below(100) - 50, -kMate, kMate - 100);
  job.beta = job.alpha + 1 + (sampler.below(8) == 0 ? sampler.below(100) : 0);
  job.bias = sampler.below(60) - 30;
  job.grade_draws = true;
  job.node_limit = 3 * kLargeNodes;
  job.depth = depth;
  emulator::search(job, evaluator);
  return job;
}

int compare(const std::string& path, int count) {
  const Weights& weights = shipped_weights().tables;
  const TableEvaluator evaluator(weights);
  const std::vector<SearchJob> positions = positions_of(path);
  Sampler sampler(1);
  std::vector<SearchJob> jobs;
  jobs.reserve(count);
  while (std::ssize(jobs) < count) {
    // Large jobs come early, so that few are left to run alone.
    const bool large = jobs.size() % 3 == 0 && std::ssize(jobs) < count / 3;
    const SearchJob job =
        job_at(positions.at(sampler.below(static_cast<int>(positions.size()))),
               large ? 9 + sampler.below(4) : 1 + sampler.below(9), sampler, evaluator);
    if (large == (job.nodes > kLargeNodes)) {
      jobs.push_back(job);
    }
  }

  const CoreRun rtl = run_on(*timed::rtl_core(reference_board()), weights, jobs, kInFlight);
  const CoreRun model = run_on(*timed::costed_core(reference_board()), weights, jobs, kInFlight);
  int differing = 0;
  int large = 0;
  std::uint64_t nodes = 0;
  for (const SearchJob& job : rtl.jobs) {
    nodes += job.nodes;
    large += job.nodes > kLargeNodes ? 1 : 0;
    if (!emulator::agrees_with(job, evaluator)) {
      fmt::print(stderr, "depth {} differs in {}\n", job.depth, to_fen(job.position));
      ++differing;
    }
  }
  fmt::print(
      R"({{"jobs": {}, "differing": {}, "nodes": {}, "over_20k_nodes": {}, "clocks_a_node": {:.3f}, )"
      R"("rtl_clocks": {}, "model_clocks": {}}})"
      "\n",
      count, differing, nodes, large, rtl.clocks_a_node, rtl.total, model.total);
  return differing == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace
}  // namespace quadrille::testing

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() != 2) {
    throw std::invalid_argument("usage: job_agreement GAMES.pgn JOBS");
  }
  return quadrille::testing::compare(arguments[0], std::stoi(arguments[1]));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
