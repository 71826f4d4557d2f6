#include "selftest/selftest.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "boards/boards.hpp"
#include "chess/move_generator.hpp"
#include "chess/perft.hpp"
#include "jobs/batch.hpp"
#include "quadrille/error.hpp"
#include "quadrille/fen.hpp"
#include "selftest/sampler.hpp"
#include "selftest/sdram_test.hpp"
#include "selftest/search_tests.hpp"

namespace quadrille {
namespace {

constexpr int kGenerateJobs = 400;
constexpr int kPerftJobs = 100;
/// More than the link's window, so that credit is tested too.
constexpr int kEchoWords = 2 * wire::kWindowWords;

void test_identify(SelftestStage& stage, Card& card) {
  IdentifyJob job;
  card.run(job);
  const Identity& identity = job.identity;
  stage.record(identity.lanes > 0 && identity.contexts > 0 && identity.can(Capability::Generate) &&
                   identity.max_reply_moves == wire::kMaxReplyMoves &&
                   identity.max_perft_depth == wire::kMaxPerftDepth,
               "the card's shape or limits are not the protocol's");
  stage.searches = identity.can(Capability::Search);
  if (identity.board != 0) {
    stage.detail = fmt::format(
        "{}, build {:08x}, {} x {} contexts at {} MHz; it lists moves{}",
        board_name(identity.board), identity.build_id, identity.lanes, identity.contexts,
        identity.clock_khz / 1000.0,
        *stage.searches ? ", counts them and searches" : " and counts them, but does not search");
  }
}

void test_generate(SelftestStage& stage, const CardSet& cards) {
  Sampler sampler(1);
  std::vector<GenerateJob> jobs(kGenerateJobs);
  std::ranges::generate(jobs, [&] { return sampler.generate_job(sampler.position()); });
  run_batch(cards, std::span(jobs));
  for (const GenerateJob& job : jobs) {
    stage.record(agrees_with_software(job),
                 "the moves differ from the emulator's in " + to_fen(job.position));
  }
}

void test_perft(SelftestStage& stage, const CardSet& cards) {
  Sampler sampler(2);
  std::vector<PerftJob> jobs(kKnownCounts.size());
  std::vector<std::uint64_t> expected;
  for (const KnownCount& known : kKnownCounts) {
    jobs[expected.size()].position = parse_fen(known.fen).position;
    jobs[expected.size()].depth = known.depth;
    expected.push_back(known.leaves);
  }
  for (int left = kPerftJobs; left > 0; --left) {
    jobs.push_back(sampler.perft_job(sampler.position(), 3));
    expected.push_back(perft(jobs.back().position, jobs.back().depth));
  }
  run_batch(cards, std::span(jobs));
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    const PerftJob& job = jobs[index];
    stage.record(job.leaves == expected[index],
                 fmt::format("depth {} gave {}, not {}, in {}", job.depth, job.leaves,
                             expected[index], to_fen(job.position)));
  }
}

void test_abort(SelftestStage& stage, Card& card) {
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
  stage.record(endless.status == Status::Aborted, "an aborted job did not say so");
  stage.record(bystander.status == Status::Ok && bystander.leaves == 400,
               "an abort disturbed another job");
}

}  // namespace

void SelftestStage::record(bool right, const std::string& failure) {
  ++(right ? passed : failed);
  if (!right && first_failure.empty()) {
    first_failure = failure;
  }
}

bool Selftest::stage(const std::string& name, const std::function<void(SelftestStage&)>& body) {
  SelftestStage stage{name};
  bool alive = true;
  try {
    body(stage);
  } catch (const CardError& error) {
    stage.record(false, error.what());
    alive = false;
  }
  listener_(stage);
  return alive;
}

void Selftest::run(const std::string& name, const CardOptions& options) {
  const bool serial = serial_selector(name).has_value();
  if (!serial && !usb_selector(name)) {
    run([&] { return open_card(name, options); });
    return;
  }
  std::optional<Link> link;
  const auto claim = [&](SelftestStage& stage) {
    stage.detail = link.emplace(claim_link(name, options)).description();
    ++stage.passed;
  };
  const auto echo = [&](SelftestStage& stage) {
    const auto baud = link->reach();
    const EchoResult result = link->echo(kEchoWords);
    stage.link = {baud, result};
    stage.detail =
        fmt::format("{}, round trip {:.2f} ms, {:.1f} kB/s each way, {} faults (measured)",
                    baud ? fmt::format("{} baud", *baud) : "high speed",
                    1000 * result.round_trip.count(), result.bytes_a_second / 1000, result.faults);
    ++stage.passed;
  };
  if (stage(serial ? "serial" : "usb", claim) && stage("link", echo)) {
    run([&] { return link->open_card(); });
  }
}

bool Selftest::search_stages(const CardSet& cards) {
  Card& card = cards[0];
  const BoardRevision* const board = board_numbered(card.identity().board);
  const int sdram_mib = tests_sdram_ && board != nullptr ? board->sdram_mib : 0;
  return stage("network", [&](SelftestStage& each) { test_network(each, cards); }) &&
         stage("search", [&](SelftestStage& each) { test_search(each, cards); }) &&
         stage("table", [&](SelftestStage& each) { test_table(each, card); }) &&
         (sdram_mib == 0 ||
          stage("sdram", [&](SelftestStage& each) { test_sdram(each, card, sdram_mib); }));
}

void Selftest::run(const std::function<std::unique_ptr<Card>()>& open) {
  std::optional<CardSet> cards;
  if (stage("identify",
            [&](SelftestStage& each) { test_identify(each, cards.emplace(open())[0]); }) &&
      stage("generate", [&](SelftestStage& each) { test_generate(each, *cards); }) &&
      stage("perft", [&](SelftestStage& each) { test_perft(each, *cards); }) &&
      (!(*cards)[0].identity().can(Capability::Search) || search_stages(*cards))) {
    stage("abort", [&](SelftestStage& each) { test_abort(each, (*cards)[0]); });
  }
}

}  // namespace quadrille
