// The rig itself: that it finds a fault, and makes it small.
#include "Vcore.h"
#include "protocol/card_codec.hpp"
#include "regress/report.hpp"
#include "regress/rounds.hpp"
#include "regress/shrink.hpp"
#include "rtl/assertion.hpp"
#include "rtl/core_transport.hpp"
#include "support/catch.hpp"
#include "support/temporary_file.hpp"

namespace quadrille::regress {
namespace {

using Replies = std::vector<wire::Packet>;

Outcome play_tampered(const Case& played, const std::function<void(Replies&)>& tamper) {
  CoreTransport<Vcore> core(played.seed);
  Streams streams = streams_of(core);
  streams.tick = [&](bool offer, bool take, Replies& replies) {
    core.tick(offer, take, replies);
    if (!replies.empty()) {
      tamper(replies);
    }
  };
  return play(played, streams);
}

Case first_of(Case whole, std::size_t transactions) {
  whole.transactions.resize(transactions);
  return whole;
}

}  // namespace

TEST_CASE("A lost flag shrinks to one job with the fewest men that can show it", "[rig]") {
  const auto outcome_of = [](const Case& played) {
    return play_tampered(played, [](Replies& replies) {
      for (wire::Word& word : std::span(replies[0]).subspan(1)) {
        word &= ~FlaggedMove::kDiscoveredCheck;
      }
    });
  };
  const Case whole = first_of(round_of(1), 200);
  REQUIRE(outcome_of(whole).difference);
  const Case least =
      shrink(whole, [&](const Case& trial) { return outcome_of(trial).difference.has_value(); });
  REQUIRE(least.transactions.size() == 1);
  CHECK(!least.stalls);
  const auto job =
      std::get<GenerateJob>(wire::decode_request(least.transactions[0].request, ~0U).job);
  CHECK(std::popcount(job.position.occupied()) <= 4);
  CHECK(!job.hash_move);

  const std::string text = report(least, outcome_of(least).difference.value());
  CAPTURE(text);
  CHECK(text.find("> generate ") != std::string::npos);
  CHECK(text.find(" discovered", text.find("\n  ! ")) != std::string::npos);
}

TEST_CASE("A reply that is lost, repeated or aborted unasked is a difference", "[rig]") {
  const Case played = first_of(round_of(1), 3);
  const auto lost = play_tampered(played, [](Replies& replies) { replies.clear(); }).difference;
  CHECK((lost && lost->transaction == 0U && lost->actual.empty()));
  const auto repeated =
      play_tampered(played, [](Replies& replies) { replies.push_back(replies[0]); }).difference;
  CHECK((repeated && !repeated->transaction));
  CHECK(play_tampered(played, [](Replies& replies) {
          auto header = wire::ReplyHeader::unpack(replies[0][0]);
          header.status = static_cast<wire::Word>(Status::Aborted);
          header.length = header.in_check = 0;
          replies[0] = {header.pack()};
        }).difference);
}

TEST_CASE("A failed RTL assertion is a difference, and the report gives its message", "[rig]") {
  const Case played = first_of(round_of(1), 3);
  const Outcome outcome =
      play_tampered(played, [](Replies& /*replies*/) { throw RtlAssertionFailure("NoOverflow"); });
  CHECK(report(played, outcome.difference.value()).ends_with("  ! NoOverflow\n"));
}

TEST_CASE("In lockstep, a right reply that comes a clock late is a difference", "[rig]") {
  REQUIRE(kind_of_round(10) == "shared searches");
  const testing::TemporaryFile file("");
  save(first_of(round_of(10), wire::kNetworkParts + 3), file.path());
  const Case played = load_case(file.path());
  CHECK(played.transactions[wire::kNetworkParts].delay > 0);
  CHECK(!play_tampered(played, [](Replies& /*replies*/) {}).difference);

  CoreTransport<Vcore> core(played.seed);
  Streams streams = streams_of(core);
  Replies held;
  streams.tick = [&](bool offer, bool take, Replies& replies) {
    core.tick(offer, take, replies);
    std::swap(replies, held);
  };
  const auto late = play(played, streams).difference;
  CHECK((late && late->transaction == 0U && late->actual.empty()));
}

TEST_CASE("A saved case plays as it did", "[rig]") {
  REQUIRE(kind_of_round(5) == "aborts");
  const Case played = first_of(round_of(5), wire::kNetworkParts + 100);
  const testing::TemporaryFile file("");
  save(played, file.path());
  const auto honest = [](Replies& /*replies*/) {};
  Outcome first = play_tampered(played, honest);
  const Outcome again = play_tampered(load_case(file.path()), honest);
  CHECK(first.statuses[Status::Aborted] > 10);
  CHECK(std::tie(first.statuses, first.clocks) == std::tie(again.statuses, again.clocks));
}

}  // namespace quadrille::regress
