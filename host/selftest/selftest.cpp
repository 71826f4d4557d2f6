#include "selftest/selftest.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cards/batch.hpp"
#include "emulator/generator.hpp"
#include "emulator/perft.hpp"
#include "perft/count.hpp"
#include "quadrille/fen.hpp"
#include "selftest/sampler.hpp"

namespace quadrille {
namespace {

constexpr int kGenerateJobs = 600;
constexpr int kPerftJobs = 100;

void record(SelftestStage& stage, bool passed, const std::string& failure) {
  ++(passed ? stage.passed : stage.failed);
  if (!passed && stage.first_failure.empty()) {
    stage.first_failure = failure;
  }
}

SelftestStage test_identify(const CardSet& cards) {
  SelftestStage stage{"identify"};
  for (int index = 0; index < cards.size(); ++index) {
    IdentifyJob job;
    cards[index].run(job);
    const Identity& identity = job.identity;
    record(stage,
           identity.lanes > 0 && identity.contexts > 0 && identity.can(Capability::Generate) &&
               identity.max_reply_moves == wire::kMaxReplyMoves &&
               identity.max_perft_depth == wire::kMaxPerftDepth,
           "the card's shape or limits are not the protocol's");
  }
  return stage;
}

SelftestStage test_generate(const CardSet& cards, Sampler& sampler) {
  SelftestStage stage{"generate"};
  std::vector<GenerateJob> jobs(kGenerateJobs);
  std::ranges::generate(jobs, [&] { return sampler.generate_job(sampler.position()); });
  run_batch(cards, std::span(jobs));
  for (const GenerateJob& job : jobs) {
    GenerateJob expected = job;
    emulator::generate(expected);
    record(stage,
           job.in_check == expected.in_check && std::ranges::equal(job.moves(), expected.moves()),
           "the moves differ from the emulator's in " + to_fen(job.position));
  }
  return stage;
}

void record_count(SelftestStage& stage, const Position& position, int depth, std::uint64_t found,
                  std::uint64_t expected) {
  record(stage, found == expected,
         fmt::format("depth {} gave {}, not {}, in {}", depth, found, expected, to_fen(position)));
}

SelftestStage test_perft(const CardSet& cards, Sampler& sampler) {
  SelftestStage stage{"perft"};
  for (const KnownCount& known : kKnownCounts) {
    const Position position = parse_fen(known.fen).position;
    record_count(stage, position, known.depth, count_leaves(cards, position, known.depth),
                 known.leaves);
  }
  std::vector<PerftJob> jobs(kPerftJobs);
  std::ranges::generate(jobs, [&] { return sampler.perft_job(sampler.position(), 3); });
  run_batch(cards, std::span(jobs));
  for (const PerftJob& job : jobs) {
    record_count(stage, job.position, job.depth, job.leaves,
                 emulator::perft(job.position, job.depth));
  }
  return stage;
}

SelftestStage test_abort(const CardSet& cards) {
  SelftestStage stage{"abort"};
  for (int index = 0; index < cards.size(); ++index) {
    Card& card = cards[index];
    PerftJob endless;
    endless.depth = wire::kMaxPerftDepth;
    PerftJob bystander;
    bystander.depth = 2;
    card.submit(endless);
    card.submit(bystander);
    card.poll();
    card.abort(endless);
    card.wait(endless);
    card.wait(bystander);
    record(stage, endless.status == Status::Aborted, "an aborted job did not say so");
    record(stage, bystander.status == Status::Ok && bystander.leaves == 400,
           "an abort disturbed another job");
  }
  return stage;
}

}  // namespace

std::vector<SelftestStage> run_selftest(const CardSet& cards) {
  Sampler sampler(1);
  return {test_identify(cards), test_generate(cards, sampler), test_perft(cards, sampler),
          test_abort(cards)};
}

}  // namespace quadrille
