#include <map>

#include "Vcore.h"
#include "Vlean_core.h"
#include "Vtwo_lanes.h"
#include "protocol/wire_card.hpp"
#include "regress/report.hpp"
#include "regress/rounds.hpp"
#include "rtl/core_transport.hpp"
#include "selftest/sampler.hpp"
#include "support/catch.hpp"
#include "support/reference_card.hpp"

namespace quadrille::testing {
namespace {

using wire::Packet;

Status status_of(const Packet& reply) {
  return static_cast<Status>(wire::ReplyHeader::unpack(reply[0]).status);
}

/// Returns how often each status came.
template <typename Core>
std::map<Status, int> require_agreement(const regress::Case& played,
                                        const BoardRevision& board = reference_board()) {
  CoreTransport<Core> core(played.seed);
  const regress::Outcome outcome = play(played, regress::streams_of(core), board);
  if (outcome.difference) {
    FAIL("seed " << played.seed << ": " << report(played, *outcome.difference));
  }
  return outcome.statuses;
}

template <typename Core>
std::vector<Packet> collect(CoreTransport<Core>& core, int clocks) {
  std::vector<Packet> replies;
  for (int clock = 0; clock < clocks; ++clock) {
    core.tick(true, true, replies);
  }
  return replies;
}

BoardRevision without_search() {
  BoardRevision board = reference_board();
  board.search = false;
  return board;
}

Packet endless_perft(int tag) {
  PerftJob job;
  job.depth = wire::kMaxPerftDepth;
  return wire::encode_request(job, tag);
}

}  // namespace

TEST_CASE("One lane or two give the emulator's replies, word for word", "[core]") {
  const int seed = GENERATE(1, 2, 3);
  const regress::Case played = regress::mixed_requests(seed, 0);
  auto statuses = require_agreement<Vcore>(played);
  CHECK(statuses.size() == 2);
  CHECK(statuses[Status::Ok] > 10 * statuses[Status::OtherWeights]);
  statuses = require_agreement<Vtwo_lanes>(played, without_search());
  CHECK(statuses.size() == 2);
  CHECK(statuses[Status::Ok] > 2 * statuses[Status::BadOpcode]);
}

TEST_CASE("A core with no search and no counter says so, and counts the same", "[core]") {
  BoardRevision lean = without_search();
  lean.bulk_counter = false;
  auto statuses = require_agreement<Vlean_core>(regress::mixed_requests(1, 0), lean);
  CHECK(statuses.size() == 2);
  CHECK(statuses[Status::BadOpcode] > 0);
  const WireCard card(std::make_unique<CoreTransport<Vlean_core>>());
  CHECK(card.identity().can(Capability::Perft));
  CHECK(!card.identity().can(Capability::Search));
}

TEST_CASE("A malformed request gets its error, and disturbs no other", "[core]") {
  auto statuses = require_agreement<Vcore>(regress::mixed_requests(1, 80));
  for (const Status status : {Status::Ok, Status::BadOpcode, Status::BadLength, Status::BadArgument,
                              Status::BadPosition, Status::OtherWeights}) {
    CHECK(statuses[status] > 0);
  }
}

TEMPLATE_TEST_CASE("One clock of reset in mid-work leaves nothing behind", "[core]", Vcore,
                   Vtwo_lanes) {
  Sampler sampler(1);
  CoreTransport<TestType> core(1);
  const auto transactions = regress::mixed_requests(1, 0).transactions;
  for (int round = 0; round < 100; ++round) {
    for (int tag = 0; tag < 50; ++tag) {
      Packet request = transactions[sampler.below(static_cast<int>(transactions.size()))].request;
      request[0] |= tag;
      core.send(tag % 5 == 0 ? endless_perft(tag) : request);
    }
    collect(core, sampler.below(600));
    core.reset();
    const Packet request = wire::encode_request(sampler.perft_job(Position(), 2), 5);
    core.send(request);
    REQUIRE(collect(core, 600) == std::vector<Packet>{reference_reply(request).value()});
  }
}

TEST_CASE("Aborts reach running and queued jobs, and identify overtakes them all", "[core]") {
  constexpr int kJobs = 100;
  CoreTransport<Vtwo_lanes> core(1);
  for (int tag = 0; tag < kJobs; ++tag) {
    core.send(endless_perft(tag));
  }
  core.send(Packet{0});
  core.send(wire::encode_request(IdentifyJob(), kJobs));
  std::vector<Packet> replies = collect(core, 3000);
  REQUIRE(replies.size() == 2);
  IdentifyJob job;
  wire::decode_reply(replies[1], job);
  CHECK(job.identity.lanes == 2);
  CHECK(job.identity.contexts == 16);
  CHECK(job.identity.board == 7);
  CHECK(job.identity.clock_khz == 75'000);
  CHECK(job.identity.build_id == 0x1234abcd);
  CHECK(job.identity.accepted == kJobs);
  CHECK(job.identity.refused == 1);

  for (int tag = kJobs - 1; tag >= 0; --tag) {
    core.send(wire::encode_abort(tag));
  }
  replies = collect(core, 5000);
  CHECK(replies.size() == kJobs);
  CHECK(std::ranges::count(replies, Status::Aborted, status_of) == kJobs);
}

TEST_CASE("A job does not wait for a full lane while the other has room", "[core]") {
  constexpr int kPairs = 24;
  CoreTransport<Vtwo_lanes> core(1);
  // Taking the lanes strictly in turn would give every endless job to the same one.
  for (int pair = 0; pair < kPairs; ++pair) {
    core.send(endless_perft(2 * pair));
    core.send(wire::encode_request(PerftJob(), 2 * pair + 1));
  }
  CHECK(collect(core, 3000).size() == kPairs);
}

TEST_CASE("Two lanes share the work", "[core]") {
  const auto clocks = [](std::unique_ptr<Transport> transport) {
    WireCard card(std::move(transport));
    std::vector<PerftJob> jobs(64);
    for (PerftJob& job : jobs) {
      job.depth = 3;
      card.submit(job);
    }
    for (const PerftJob& job : jobs) {
      card.wait(job);
      REQUIRE(job.leaves == 8902);
    }
    return static_cast<double>(card.cycles().value());
  };
  CHECK(clocks(std::make_unique<CoreTransport<Vcore>>()) >
        1.9 * clocks(std::make_unique<CoreTransport<Vtwo_lanes>>()));
}

}  // namespace quadrille::testing
