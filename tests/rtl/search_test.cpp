// Deepen jobs on the RTL: their clocks, and resets. The regression's rounds compare their replies.
#include "Vcore.h"
#include "engine/bench.hpp"
#include "quadrille/fen.hpp"
#include "rtl/core_transport.hpp"
#include "selftest/sampler.hpp"
#include "selftest/sdram_test.hpp"
#include "selftest/search_tests.hpp"
#include "support/boards.hpp"
#include "support/catch.hpp"
#include "timed/core.hpp"

namespace quadrille::testing {
namespace {

using Clock = timed::Core::Clock;

struct Timeline {
  std::vector<std::pair<Clock, wire::Packet>> replies;
  std::uint64_t nodes = 0;
  Clock searching = 0;

  bool operator==(const Timeline&) const = default;
};

/// Loads the network, and runs one shared job with an exchange every so often.
Timeline shared_search(timed::Core& core, std::string_view fen) {
  Timeline timeline;
  Clock now = 0;
  const auto run_until = [&](Clock end) {
    while (core.due().value_or(UINT64_MAX) < end) {
      now = core.due().value();
      std::vector<wire::Packet> replies;
      core.step(replies);
      for (const wire::Packet& reply : replies) {
        timeline.replies.emplace_back(now, reply);
      }
    }
  };
  const std::vector<NetworkJob> network = shipped_network();
  for (const NetworkJob& part : network) {
    core.accept(wire::encode_request(part, part.part), now);
  }
  run_until(UINT64_MAX);

  DeepenJob job;
  job.position = parse_fen(fen).position;
  job.purpose = Purpose::Shared;
  job.contexts = DeepenJob::kMostContexts;
  job.last_depth = wire::kMaxDeepenDepth;
  job.margin = 12;
  job.node_limit = 2000;
  job.weights_id = network.front().weights_id;
  const Clock start = now;
  core.accept(wire::encode_request(job, 0), now);
  ExchangeJob exchange;
  exchange.entry_depth = exchange.report_depth = 2;
  for (Clock next = now + 1001; run_until(next), core.due(); next += 1001) {
    core.accept(wire::encode_request(exchange, 1), next);
  }
  timeline.searching = now - start;
  for (const auto& [clock, reply] : timeline.replies) {
    if (wire::ReplyHeader::unpack(reply[0]).opcode ==
        static_cast<wire::Word>(wire::Opcode::Exchange)) {
      timeline.nodes += reply.at(1 + wire::ExchangeReply::kNodes);
    }
  }
  return timeline;
}

}  // namespace

TEST_CASE("With an SDRAM, a node takes under three clocks, and the model has every reply's clock",
          "[search_jobs]") {
  const BoardRevision& board = board_named("ulx3s-85f");
  const std::string_view fen = kBenchPositions[0];
  const auto rtl = timed::rtl_core(board);
  const auto model = timed::clocked_core(board, timed::shape_of(board));
  const Timeline simulated = shared_search(*rtl, fen);
  CHECK(simulated.searching < 3 * simulated.nodes);
  CHECK((shared_search(*model, fen) == simulated));
  CHECK(model->deepening() == rtl->deepening());
  CHECK((shared_search(*timed::clocked_core(board, {}), fen) != simulated));
}

TEST_CASE("The self-test finds each of its entries in the RTL's SDRAM", "[search_jobs]") {
  const auto card = open_card("timed:ulx3s-85f:rtl");
  card->load(shipped_network());
  SelftestStage stage;
  test_sdram(stage, *card, board_named("ulx3s-85f").sdram_mib);
  CHECK(stage.first_failure.empty());
  CHECK(stage.passed == 23);
}

TEST_CASE("After a reset in mid-search, a job is refused until the network is whole",
          "[search_jobs]") {
  Sampler sampler(4);
  const std::vector<NetworkJob> network = shipped_network();
  CoreTransport<Vcore> core;
  for (int round = 0; round < 6; ++round) {
    const bool whole = round % 2 == 0;
    const int some = round == 1 ? 0 : sampler.below(wire::kNetworkParts);
    const int parts_sent = whole ? wire::kNetworkParts : some;
    for (int part = 0; part < parts_sent; ++part) {
      core.send(wire::encode_request(network[part], wire::kTagCount - 1 - part));
    }
    std::vector<DeepenJob> jobs(20);
    for (int tag = 0; tag < std::ssize(jobs); ++tag) {
      jobs[tag] = sampler.deepen_job(sampler.position(), 5, 100);
      jobs[tag].purpose = Purpose::Isolated;
      jobs[tag].weights_id = network.front().weights_id;
      core.send(wire::encode_request(jobs[tag], tag));
    }
    std::vector<wire::Packet> replies;
    for (int clock = 0; clock < 50'000 && std::ssize(replies) < parts_sent + 10; ++clock) {
      core.tick(true, true, replies);
    }
    core.reset();
    REQUIRE(std::ssize(replies) == parts_sent + 10);
    std::vector<DeepenJob> answered;
    for (const wire::Packet& reply : std::span(replies).subspan(parts_sent)) {
      wire::decode_reply(reply,
                         answered.emplace_back(jobs.at(wire::ReplyHeader::unpack(reply[0]).tag)));
    }
    CHECK((whole ? std::ranges::count(agree_with_emulator(answered, network), true)
                 : std::ranges::count(answered, Status::OtherWeights, &Job::status)) == 10);
  }
}

}  // namespace quadrille::testing
