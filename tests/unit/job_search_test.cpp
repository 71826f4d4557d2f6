// What a deepen job means, on every card. tests/deepen has the search itself, against minimax.
#include <list>

#include "chess/uci_move.hpp"
#include "protocol/network_image.hpp"
#include "quadrille/fen.hpp"
#include "selftest/sampler.hpp"
#include "selftest/search_tests.hpp"
#include "support/cards.hpp"
#include "support/catch.hpp"
#include "support/search_cases.hpp"

namespace quadrille::testing {
namespace {

CardSet loaded(const std::string& name) {
  CardSet cards(open_conforming(name));
  cards[0].load(shipped_network());
  return cards;
}

DeepenJob job_for(std::string_view fen, int depth) {
  static const std::uint32_t id = shipped_network().front().weights_id;
  DeepenJob job;
  job.position = parse_fen(fen).position;
  job.last_depth = depth;
  job.weights_id = id;
  return job;
}

}  // namespace

TEST_CASE("A job knows mate, every kind of draw, and its node limit") {
  const CardSet cards = loaded(GENERATE(from_range(conforming_cards())));
  // An isolated job is slow to start, so they all run at once.
  std::list<DeepenJob> jobs;
  const auto start = [&](DeepenJob job) -> const DeepenJob& {
    cards[0].submit(jobs.emplace_back(std::move(job)));
    return jobs.back();
  };
  const auto& mated = start(job_for("1R5k/8/6K1/8/8/8/8/8 b - - 0 1", 1));
  const auto& stalemated = start(job_for("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", 3));
  const auto& mated_next = start(job_for("7k/8/6K1/8/8/8/8/1R6 b - - 0 1", 4));
  const auto& mate_at_fifty = start(job_for("7k/8/6K1/8/8/8/8/1R6 w - - 99 90", 1));
  const auto& at_fifty = start(job_for("7k/8/8/8/8/8/8/KR6 w - - 98 90", 3));
  const auto& before_fifty = start(job_for("7k/8/8/8/8/8/8/KR6 w - - 90 90", 2));
  const auto& dead = start(job_for("7k/8/8/8/8/8/8/KN6 w - - 0 1", 2));

  DeepenJob job = job_for(kRookNeedNotGo, 3);
  const auto& ungraded = start(job);
  job.grade_draws = true;
  const auto& graded = start(job);

  job = job_for("1n6/6k1/8/8/8/8/Q7/6K1 b - - 3 2", 2);
  const Move back = parse_legal_uci(job.position, "g7h8");
  const auto& losing = start(job);
  job.game_keys = {DeepenJob::game_key(job.position.after(back).key())};
  const auto& repeating = start(job);

  job = job_for(kStartFen, wire::kMaxDeepenDepth);
  job.node_limit = 100;
  const auto& limited = start(job);

  for (const DeepenJob& each : jobs) {
    cards[0].wait(each);
    REQUIRE(each.status == Status::Ok);
  }
  CHECK(mated.report.score == mated_at(0));
  CHECK(mated_next.report.score == mated_at(2));
  CHECK(mate_at_fifty.report.score == mates_at(1));
  for (const DeepenJob* drawn : {&stalemated, &at_fifty, &dead, &ungraded, &repeating}) {
    CHECK((drawn->report.bound == Bound::Exact && drawn->report.score == kDraw));
  }
  CHECK(before_fifty.report.score > 150);
  const Move gives_rook = parse_legal_uci(graded.position, "d1d7");
  CHECK(ungraded.report.line.front() == gives_rook);
  CHECK((graded.report.score > 0 && graded.report.score <= kDrawBand));
  CHECK(graded.report.line.front() != gives_rook);
  CHECK(losing.report.score < -150);
  CHECK(repeating.report.line.front() == back);
  CHECK((limited.nodes == limited.node_limit && !limited.report.line.empty()));
}

TEST_CASE("An aborted search has no score, and the network behind it then loads") {
  const CardSet cards = loaded(GENERATE(from_range(conforming_cards())));
  Card& card = cards[0];
  DeepenJob endless = job_for(kKnownCounts[1].fen, wire::kMaxDeepenDepth);
  endless.purpose = Purpose::Shared;
  card.submit(endless);
  const std::vector<NetworkJob> others = network_jobs(Sampler(1).network(8));
  std::vector<NetworkJob> parts = others;
  for (NetworkJob& part : parts) {
    card.submit(part);
  }
  DeepenJob stale = job_for(kStartFen, 2);
  DeepenJob fresh = stale;
  fresh.weights_id = others.front().weights_id;
  card.submit(stale);
  card.submit(fresh);
  card.poll();
  card.abort(endless);
  for (const Job* job : {&endless, &stale, &fresh}) {
    card.wait(*job);
  }
  CHECK((endless.status == Status::Aborted && endless.report.bound == Bound::None));
  CHECK(stale.status == Status::OtherWeights);
  CHECK(agree_with_emulator({&fresh, 1}, others).front());
}

TEST_CASE("A card holds no network until it has had every part, in order") {
  const auto card = open_conforming(GENERATE(from_range(conforming_cards())));
  const auto status_of = [&](auto job) {
    card->submit(job);
    card->wait(job);
    return job.status;
  };
  const std::vector<NetworkJob> parts = shipped_network();
  DeepenJob job = job_for(kStartFen, 1);
  job.purpose = Purpose::Shared;
  CHECK(status_of(parts[3]) == Status::OtherWeights);
  CHECK(status_of(parts[0]) == Status::Ok);
  CHECK(status_of(network_jobs({})[1]) == Status::OtherWeights);
  for (int part = 1; part < wire::kNetworkParts; ++part) {
    CHECK(status_of(job) == Status::OtherWeights);
    CHECK(status_of(parts[part]) == Status::Ok);
  }
  CHECK(status_of(job) == Status::Ok);
}

}  // namespace quadrille::testing
