// Deepen, exchange and network jobs as words.
#include "eval/weights_file.hpp"
#include "protocol/card_codec.hpp"
#include "protocol/network_image.hpp"
#include "quadrille/error.hpp"
#include "selftest/sampler.hpp"
#include "support/catch.hpp"

namespace quadrille::testing {
namespace {

constexpr auto kDeepens = static_cast<unsigned>(Capability::Search);

Move any_move(Sampler& sampler) { return Move::from_bits(1 + sampler.below(0x7fff)); }

TableEntry any_entry(Sampler& sampler) {
  return {sampler.position().key() & TableEntry::kKeyMask, any_move(sampler),
          sampler.below(2 * wire::kMaxTableScore + 1) - wire::kMaxTableScore, sampler.below(32),
          static_cast<Bound>(sampler.below(4))};
}

Report any_report(Sampler& sampler, int moves) {
  Report report = {static_cast<Bound>(sampler.below(4)), sampler.below(2 * kMate) - kMate,
                   sampler.below(32), sampler.below(2) == 0, sampler.below(16)};
  std::generate_n(std::back_inserter(report.line), moves, [&] { return any_move(sampler); });
  return report;
}

Status status_of(const wire::Packet& request, unsigned capabilities = kDeepens) {
  const wire::Request decoded = wire::decode_request(request, capabilities);
  const auto* const refusal = std::get_if<wire::Refusal>(&decoded.job);
  return refusal != nullptr ? refusal->status : Status::Ok;
}

}  // namespace

TEST_CASE("A deepen job reaches the card with the host's key, and its report comes back") {
  Sampler sampler(1);
  for (int turn = 0; turn < 2000; ++turn) {
    DeepenJob job;
    job.position = sampler.position();
    job.salt = sampler.position().key();
    job.game_keys.assign(sampler.below(wire::kMaxGameKeys + 1), job.salt);
    job.root_moves.assign(sampler.below(wire::kMaxRootMoves + 1), any_move(sampler));
    job.purpose = static_cast<Purpose>(sampler.below(4));
    job.contexts = job.purpose == Purpose::Shared ? 1 + sampler.below(16) : 1;
    job.last_depth = 1 + sampler.below(31);
    job.alpha = -sampler.below(kInfinity);
    job.margin = sampler.below(256);
    job.age = sampler.below(16);
    job.node_limit = job.weights_id = job.salt >> 7U;
    const wire::Packet words = wire::encode_request(job, 9);
    wire::Request request = wire::decode_request(words, kDeepens);
    auto& got = std::get<DeepenJob>(request.job);
    REQUIRE(got.position.key() == job.position.key());
    REQUIRE(got.salt == job.salt);
    REQUIRE(wire::encode_request(got, 9) == words);

    got.report = any_report(sampler, sampler.below(wire::kMaxLineMoves + 1));
    got.nodes = job.salt;
    wire::decode_reply(wire::encode_reply(request), job);
    REQUIRE((job.report == got.report && job.nodes == got.nodes));
  }
}

TEST_CASE("The fullest exchange fits a message each way, and one cut short is an error") {
  Sampler sampler(2);
  ExchangeJob job;
  std::generate_n(std::back_inserter(job.to_card), wire::kMaxEntries,
                  [&] { return any_entry(sampler); });
  job.entry_depth = 7;
  job.report_depth = 31;
  wire::Request request = wire::decode_request(wire::encode_request(job, 0), kDeepens);
  auto& got = std::get<ExchangeJob>(request.job);
  CHECK(got.to_card == job.to_card);
  CHECK((got.entry_depth == 7 && got.report_depth == 31 && got.most_entries == wire::kMaxEntries));

  got.from_card = got.to_card;
  got.reports.assign(wire::kMaxReports, any_report(sampler, wire::kMaxLineMoves));
  got.offered = UINT16_MAX;
  wire::Packet reply = wire::encode_reply(request);
  wire::decode_reply(reply, job);
  CHECK(
      (job.from_card == got.from_card && job.reports == got.reports && job.offered == UINT16_MAX));
  reply.pop_back();
  reply[0] -= wire::ReplyHeader{.length = 1}.pack();
  CHECK_THROWS_AS(wire::decode_reply(reply, job), CardError);
}

TEST_CASE("A card refuses a malformed deepen or exchange request with the cause") {
  const wire::Packet good = wire::encode_request(DeepenJob(), 0);
  const auto with = [&](int place, wire::Word change) {
    wire::Packet words = good;
    words[1 + place] ^= change;
    return status_of(words);
  };
  using Layout = wire::DeepenRequest;
  CHECK(status_of(good) == Status::Ok);
  CHECK(status_of(good, ~kDeepens) == Status::BadOpcode);
  CHECK(with(Layout::kRoot, wire::RootWord{.game_keys = 1}.pack()) == Status::BadLength);
  CHECK(with(Layout::kRoot, wire::RootWord{.clock = 101}.pack()) == Status::BadArgument);
  CHECK(with(Layout::kPlan, wire::PlanWord{.first_depth = 1}.pack()) == Status::BadArgument);
  CHECK(with(Layout::kPlan, wire::PlanWord{.contexts = 2}.pack()) == Status::BadArgument);
  CHECK(with(Layout::kMethod, 1U << 31U) == Status::BadArgument);
  CHECK(with(Layout::kRanks, 0xf0000) == Status::BadPosition);

  ExchangeJob exchange;
  exchange.to_card = {{.score = mates_at(3)}};
  CHECK(status_of(wire::encode_request(exchange, 0)) == Status::BadArgument);
  CHECK_THROWS_AS(require_in_range(exchange), std::invalid_argument);
}

TEST_CASE("A list of the wrong length outranks a reserved bit in the header") {
  for (wire::Packet words :
       {wire::encode_request(DeepenJob(), 0), wire::encode_request(ExchangeJob(), 0)}) {
    words[0] |= wire::RequestHeader::kReserved;
    CHECK(status_of(words) == Status::BadArgument);
    words.push_back(1);
    words[0] += wire::RequestHeader{.length = 1}.pack();
    CHECK(status_of(words) == Status::BadLength);
  }
}

TEST_CASE("A mate leaves a table entry as the bound that is still true of it") {
  const auto kept = [](Score score, Bound bound) {
    const TableEntry entry = TableEntry{.score = score, .bound = bound}.without_mate();
    return std::pair(entry.score, entry.bound);
  };
  constexpr Score kMost = wire::kMaxTableScore;
  CHECK(kept(-35, Bound::Exact) == std::pair(-35, Bound::Exact));
  CHECK(kept(mates_at(9), Bound::Exact) == std::pair(kMost, Bound::Lower));
  CHECK(kept(mates_at(9), Bound::Upper).second == Bound::None);
  CHECK(kept(mated_at(8), Bound::Exact) == std::pair(-kMost, Bound::Upper));
  CHECK(kept(mated_at(8), Bound::Lower).second == Bound::None);
}

TEST_CASE("Network jobs carry every weight, and tables alone get a network of zeros") {
  const auto carried = [](const WeightSet& weights) {
    wire::Packet image;
    for (const NetworkJob& part : network_jobs(weights)) {
      const auto got = wire::decode_request(wire::encode_request(part, 0), kDeepens).job;
      std::ranges::copy(std::get<NetworkJob>(got).image, std::back_inserter(image));
    }
    return weights_of_image(image);
  };
  CHECK(carried(shipped_weights()) == shipped_weights());
  const Weights noise = Sampler(3).weights(Weight::kLimit);
  CHECK(carried({noise}) == WeightSet{noise, std::make_shared<Network>()});
}

}  // namespace quadrille::testing
