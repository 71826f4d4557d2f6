// The driver's transport against the endpoint, when things go wrong.
#include "chess/move_generator.hpp"
#include "jobs/batch.hpp"
#include "models/root_complex.hpp"
#include "protocol/wire_card.hpp"
#include "quadrille/error.hpp"
#include "quadrille/fen.hpp"
#include "selftest/sampler.hpp"
#include "support/catch.hpp"

namespace quadrille::testing {
namespace {

CardSet card_on(const std::shared_ptr<RootComplex>& root, double timeout_scale = 1) {
  return CardSet(
      std::make_unique<WireCard>(std::make_unique<pcie::BarTransport>(root, timeout_scale)));
}

bool generates_rightly(const CardSet& cards, int count, const Progress& each_poll = {}) {
  Sampler sampler(count);
  std::vector<GenerateJob> jobs(count);
  std::ranges::generate(jobs, [&] { return sampler.generate_job(sampler.position()); });
  run_batch(cards, std::span(jobs), each_poll);
  return std::ranges::all_of(jobs,
                             [](const GenerateJob& job) { return agrees_with_software(job); });
}

std::string failure_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const CardError& error) {
    return error.what();
  }
  return "none";
}

}  // namespace

TEST_CASE("Jobs pass at any ratio of the clocks, and the ring wraps and fills", "[bar]") {
  const int ring_bits = GENERATE(0, 5, 12);
  const auto [ratio, stalls] =
      GENERATE(table<double, unsigned>({{0.13, 0}, {0.999, 70}, {3.71, 10}}));
  const auto root = std::make_shared<RootComplex>(ring_bits, 1 + static_cast<int>(stalls / 10));
  root->block.core_clocks_a_tick = ratio;
  root->block.stall_percent = stalls;
  CHECK(generates_rightly(card_on(root), ring_bits == 12 ? 500 : 150));
  CHECK(root->ring_words_written >= (ring_bits == 0 ? 0U : 1U << ring_bits));
  // On a bus that mostly stalls, the host keeps up with the card.
  CHECK((ring_bits != 5 || stalls > 50 || root->times_full > 0));
}

TEST_CASE("Dropped writes and resets cost time, but no job", "[bar]") {
  const auto root = std::make_shared<RootComplex>(GENERATE(0, 6), 1);
  root->block.core_clocks_a_tick = 0.4;
  int faults = 0;
  root->fate_of_write = [&]() -> unsigned {
    // The first strikes while the ring is being set up.
    if (root->writes != 3 && root->writes % 700 != 0) {
      return HardBlock::kBar0;
    }
    switch (faults++ % 4) {
      case 0: return HardBlock::kBar0 | HardBlock::kPoisoned;
      case 1: return HardBlock::kBar0 | HardBlock::kBadCrc;
      case 2: root->block.reset(); return HardBlock::kBar0;
      default: return 0;
    }
  };
  const CardSet cards = card_on(root);
  CHECK(generates_rightly(cards, 400));
  CHECK(faults >= 5);
}

TEST_CASE("A card that is gone, or cannot reply, fails with its cause", "[bar]") {
  const auto root = std::make_shared<RootComplex>(GENERATE(0, 6), 1);
  root->block.core_clocks_a_tick = 0.4;
  const auto fails_when = [&](const std::function<void()>& mishap) {
    const CardSet cards = card_on(root);
    return failure_of([&] { generates_rightly(cards, 100, [&](double) { mishap(); }); });
  };
  CHECK(fails_when([&] { root->gone = true; }).starts_with("the card is gone"));

  const int writes = root->writes;
  CHECK(failure_of([&] { card_on(root); }).starts_with("the card is gone"));
  CHECK(root->writes == writes);
  root->gone = false;
  if (root->block.bus_master) {
    CHECK(fails_when([&] { root->block.bus_master = false; }).starts_with("the card's bus master"));
  }
  root->block.core_clocks_a_tick = 0;
  CHECK(failure_of([&] { card_on(root, 0.001); }).starts_with("the card's core does not start"));
}

TEST_CASE("A silent card fails with its cause, unless it is only busy", "[bar]") {
  const auto root = std::make_shared<RootComplex>(6, 1);
  root->block.core_clocks_a_tick = 0.02;
  const CardSet cards = card_on(root, 0.001);
  PerftJob job;
  job.depth = wire::kMaxPerftDepth;
  cards[0].submit(job);
  const auto wait = [&] {
    for (const Seconds end = root->now() + Seconds(5e-3); root->now() < end;) {
      cards[0].poll();
    }
  };
  SECTION("busy") {
    wait();
    CHECK(!job.done);
    CHECK(generates_rightly(cards, 3));
  }
  SECTION("with no clock") {
    root->block.core_clocks_a_tick = 0;
    CHECK(failure_of(wait).starts_with("the card's core does not answer"));
  }
  SECTION("with no way to memory") {
    root->refuses_writes = true;
    CHECK(failure_of(wait).starts_with("the card's writes do not reach memory"));
  }
}

TEST_CASE("One write stops a card that has a ring, and clears its flags", "[bar]") {
  const auto root = std::make_shared<RootComplex>(6, 1);
  const CardSet cards = card_on(root);
  root->write(wire::pcie::kControlRegister, 0);
  CHECK(root->read(wire::pcie::kControlRegister) == 0);
}

TEST_CASE("The counts wrap", "[.long]") {
  const auto root = std::make_shared<RootComplex>(GENERATE(0, 12), 1);
  root->block.stall_percent = 0;
  const CardSet cards = card_on(root);
  const Position crowded = parse_fen(kKnownCounts.back().fen).position;
  std::vector<GenerateJob> jobs((1 << wire::pcie::kCountBits) / wire::kMaxReplyMoves + 100);
  for (GenerateJob& job : jobs) {
    job.position = crowded;
  }
  run_batch(cards, std::span(jobs), {});
  CHECK(std::ranges::all_of(jobs, [](const auto& job) { return agrees_with_software(job); }));
}

}  // namespace quadrille::testing
