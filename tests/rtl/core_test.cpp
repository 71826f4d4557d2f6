#include <map>

#include "Vcore.h"
#include "Vlean_core.h"
#include "Vtwo_lanes.h"
#include "quadrille/wire_card.hpp"
#include "rtl/core_transport.hpp"
#include "selftest/sampler.hpp"
#include "support/catch.hpp"
#include "support/reference_card.hpp"

namespace quadrille::testing {
namespace {

using wire::Packet;
using wire::Word;

constexpr int kSearchNodes = 20;
constexpr std::uint32_t kWeightsId = 0xabcdef;

unsigned tag_of(const Packet& packet) { return wire::ReplyHeader::unpack(packet[0]).tag; }
Status status_of(const Packet& reply) {
  return static_cast<Status>(wire::ReplyHeader::unpack(reply[0]).status);
}

Packet good_request(Sampler& sampler, int tag) {
  const Position position = sampler.position();
  switch (sampler.below(24)) {
    case 20:
    case 21:
    case 22:
    case 23: {
      SearchJob job = sampler.search_job(position, 3, kSearchNodes);
      job.weights_id = sampler.below(8) == 0 ? kWeightsId + 1 : kWeightsId;
      return wire::encode_request(job, tag);
    }
    case 0: return wire::encode_request(IdentifyJob(), tag);
    case 1: return wire::encode_abort(tag);
    case 2:
    case 3:
    case 4:
    case 5: return wire::encode_request(sampler.perft_job(position, 2), tag);
    default: return wire::encode_request(sampler.generate_job(position), tag);
  }
}

Packet weights_request(Sampler& sampler, int part, int tag) {
  WeightsJob job = jobs_to_load(sampler.weights(Weight::kLimit))[part];
  job.weights_id = kWeightsId;
  return wire::encode_request(job, tag);
}

/// Spoils anything but the tag. Some results are still valid.
void spoil(Packet& request, Sampler& sampler) {
  const Word tag = tag_of(request);
  const int size = static_cast<int>(request.size());
  Word& word = request[sampler.below(size)];
  switch (sampler.below(8)) {
    case 0: request.resize(1 + sampler.below(sampler.below(8) == 0 ? 3000 : 20), word); break;
    case 1: word = 2U * sampler.below(INT32_MAX); break;
    case 2: request[0] ^= 1U << sampler.below(32); break;
    case 3: word ^= Word(sampler.below(16)) << (4 * sampler.below(8)); break;
    case 4: word = word == 0 ? 0x22222222U | 0x88888888U * sampler.below(2) : word; break;
    case 5: request[std::min(1, size - 1)] ^= 1U << sampler.below(32); break;
    default: word ^= 1U << sampler.below(32); break;
  }
  request[0] = (request[0] & ~wire::RequestHeader::kTagMask) | tag;
  // A valid but deep perft would take for ever.
  if (request.size() == 1 + wire::PerftRequest::kWords && request.back() <= wire::kMaxPerftDepth) {
    request.back() = std::min(request.back(), 2U);
  }
  if (request.size() > wire::SearchRequest::kWords &&
      wire::RequestHeader::unpack(request[0]).opcode == static_cast<Word>(wire::Opcode::Search)) {
    request[1 + wire::SearchRequest::kBudget] &= ~wire::BudgetWord::kNodesMask | 31U;
  }
}

/// Sends a request on every tag, under random stalls, and returns how often each status came.
template <typename Core>
std::map<Status, int> exchange(CoreTransport<Core>& core, Sampler& sampler, int percent_spoilt,
                               ReferenceCard reference = ReferenceCard()) {
  std::map<unsigned, Packet> expected;
  for (int tag = 0; tag < wire::kTagCount; ++tag) {
    // A set of weights comes now and then, among the other jobs.
    const int part = tag % 200 / 2;
    const bool loads = tag % 2 == 0 && part < wire::kWeightParts;
    Packet request = loads ? weights_request(sampler, part, tag) : good_request(sampler, tag);
    if (sampler.below(loads ? 500 : 100) < percent_spoilt) {
      spoil(request, sampler);
    }
    core.send(request);
    if (const auto reply = reference.reply(request)) {
      expected[tag] = *reply;
    }
  }

  std::vector<Packet> replies;
  int offer_percent = 100;
  int take_percent = 100;
  for (int clock = 0, idle = 0; idle < 500; ++clock) {
    REQUIRE(clock < 1'000'000);
    if (clock % 2000 == 0) {
      offer_percent = sampler.below(2) == 0 ? 100 : 20 + sampler.below(80);
      take_percent = sampler.below(2) == 0 ? 100 : sampler.below(100);
    }
    const bool finished = replies.size() >= expected.size();
    core.tick(finished || sampler.below(100) < offer_percent,
              finished || sampler.below(100) < take_percent, replies);
    idle += finished ? 1 : 0;
  }

  std::map<Status, int> statuses;
  for (Packet& reply : replies) {
    const auto header = wire::ReplyHeader::unpack(reply[0]);
    REQUIRE(reply.size() == 1 + header.length);
    if (header.opcode == static_cast<Word>(wire::Opcode::Identify)) {
      reply.resize(1);
    }
    REQUIRE(reply == expected[header.tag]);
    expected.erase(header.tag);
    ++statuses[status_of(reply)];
  }
  REQUIRE(expected.empty());
  return statuses;
}

template <typename Core>
std::vector<Packet> collect(CoreTransport<Core>& core, int clocks) {
  std::vector<Packet> replies;
  for (int clock = 0; clock < clocks; ++clock) {
    core.tick(true, true, replies);
  }
  return replies;
}

Packet endless_perft(int tag) {
  PerftJob job;
  job.depth = wire::kMaxPerftDepth;
  return wire::encode_request(job, tag);
}

}  // namespace

TEST_CASE("One lane or two give the emulator's replies, word for word", "[core]") {
  const int seed = GENERATE(1, 2, 3);
  Sampler sampler(seed);
  CoreTransport<Vcore> one(seed);
  CoreTransport<Vtwo_lanes> two(seed);
  for (auto statuses : {exchange(one, sampler, 0), exchange(two, sampler, 0)}) {
    CHECK(statuses.size() == 2);
    CHECK(statuses[Status::Ok] > 10 * statuses[Status::OtherWeights]);
  }
}

TEST_CASE("A core with no search and no counter says so, and counts the same", "[core]") {
  Sampler sampler(1);
  CoreTransport<Vlean_core> core;
  auto statuses = exchange(core, sampler, 0, ReferenceCard(false));
  CHECK(statuses.size() == 2);
  CHECK(statuses[Status::BadOpcode] > 0);
  const WireCard card(std::make_unique<CoreTransport<Vlean_core>>());
  CHECK(card.identity().can(Capability::Perft));
  CHECK(!card.identity().can(Capability::Search));
}

TEST_CASE("A malformed request gets its error, and disturbs no other", "[core]") {
  const int seed = GENERATE(range(1, 13));
  Sampler sampler(seed);
  CoreTransport<Vcore> core(seed);
  auto statuses = exchange(core, sampler, 80);
  for (const Status status : {Status::Ok, Status::BadOpcode, Status::BadLength, Status::BadArgument,
                              Status::BadPosition, Status::OtherWeights}) {
    CHECK(statuses[status] > 0);
  }
}

TEST_CASE("One clock of reset in mid-work leaves nothing behind", "[core]") {
  Sampler sampler(1);
  CoreTransport<Vtwo_lanes> core(1);
  for (int round = 0; round < 100; ++round) {
    for (int tag = 0; tag < 50; ++tag) {
      core.send(tag % 5 == 0 ? endless_perft(tag) : good_request(sampler, tag));
    }
    collect(core, sampler.below(600));
    core.reset();
    const Packet request = wire::encode_request(sampler.perft_job(Position(), 2), 5);
    core.send(request);
    REQUIRE(collect(core, 600) == std::vector<Packet>{reference_reply(request).value()});
  }
}

TEST_CASE("Aborts reach running and queued jobs, and identify passes them all", "[core]") {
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
