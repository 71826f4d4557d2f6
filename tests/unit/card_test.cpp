// The conformance suite: every card must pass every case.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <utility>

#include "chess/uci_move.hpp"
#include "emulator/emulator_card.hpp"
#include "jobs/batch.hpp"
#include "jobs/leaf_count.hpp"
#include "perft/breakdown.hpp"
#include "quadrille/fen.hpp"
#include "selftest/sampler.hpp"
#include "selftest/selftest.hpp"
#include "support/cards.hpp"
#include "support/catch.hpp"

namespace quadrille::testing {
namespace {

std::string order(const CardSet& cards, std::string_view fen, Mode mode,
                  std::array<std::string_view, 3> hints = {"0000", "0000", "0000"}) {
  GenerateJob job;
  job.position = parse_fen(fen).position;
  job.mode = mode;
  job.hash_move = parse_uci(job.position, hints[0]);
  job.killers = {parse_uci(job.position, hints[1]), parse_uci(job.position, hints[2])};
  const MoveList list = list_moves(cards, {job}).front();
  std::vector<std::string> texts;
  texts.reserve(list.moves.size());
  for (const FlaggedMove move : list.moves) {
    texts.push_back(to_uci(job.position, move.move(), CastlingStyle::Standard));
  }
  return fmt::format("{}", fmt::join(texts, " "));
}

/// An emulator with one part broken.
class FaultyCard final : public Card {
 public:
  enum class Part { Counter, Network, Table };

  explicit FaultyCard(Part broken) : broken_(broken) {}

  [[nodiscard]] const Identity& identity() const override { return inner_.identity(); }
  void submit(GenerateJob& job) override { inner_.submit(job); }
  void submit(PerftJob& job) override {
    inner_.submit(job);
    if (broken_ == Part::Counter && job.depth < wire::kMaxPerftDepth) {
      inner_.wait(job);
      ++job.leaves;
    }
  }
  void submit(IdentifyJob& job) override { inner_.submit(job); }
  void submit(DeepenJob& job) override { inner_.submit(job); }
  void submit(ExchangeJob& job) override {
    job.to_card.resize(broken_ == Part::Table ? 0 : job.to_card.size());
    inner_.submit(job);
  }
  void submit(NetworkJob& job) override {
    // One bit of one lane of the rows is stuck.
    for (std::size_t word = 0; broken_ == Part::Network && job.part > 2 && word < job.image.size();
         word += 8) {
      job.image[word] |= 4U;
    }
    inner_.submit(job);
  }
  void abort(Job& job) override { inner_.abort(job); }
  void poll() override { inner_.poll(); }

 private:
  Part broken_;
  EmulatorCard inner_;
};

}  // namespace

TEST_CASE("Moves come in the documented order") {
  const CardSet cards(open_conforming(GENERATE(from_range(generating_cards()))));
  const std::string_view fen = "1n2k3/P7/8/2pP1q2/6P1/4N3/8/4K2R w K c6 0 1";
  const std::string noisy = "g4f5 e3f5 a7b8q a7b8r a7b8b a7b8n d5c6 a7a8q a7a8r a7a8b a7a8n";
  CHECK(order(cards, fen, Mode::Captures) == noisy);
  CHECK(order(cards, fen, Mode::Checks) == "a7b8q a7b8r h1h8");
  CHECK(order(cards, fen, Mode::All).starts_with(noisy + " d5d6 e3c4 g4g5 e1d2 e1e2 "));
  CHECK(order(cards, fen, Mode::All, {"h1h2", "h1h7", "g4g5"})
            .starts_with("h1h2 " + noisy + " h1h7 g4g5 d5d6 e3c4 e1d2 "));
  CHECK(order(cards, fen, Mode::Captures, {"a7a8n", "h1h7", "0000"}) ==
        "a7a8n " + noisy.substr(0, noisy.size() - 6));
  CHECK(order(cards, fen, Mode::All, {"e1g1", "g4f5", "a7a8q"}) == order(cards, fen, Mode::All));
  CHECK(order(cards, "r3k2r/8/8/8/8/8/8/4K3 b kq - 0 1", Mode::All).starts_with("e8g8 e8c8 "));
}

TEST_CASE("Hints and modes only reorder and narrow the full list") {
  const CardSet cards(open_conforming(GENERATE(from_range(generating_cards()))));
  Sampler sampler(2);
  std::vector<Position> positions;
  std::vector<GenerateJob> jobs;
  for (int index = 0; index < 2000; ++index) {
    positions.push_back(sampler.position());
    jobs.push_back(sampler.generate_job(positions.back()));
    jobs.back().skip = 0;
  }
  std::vector<MoveList> full = list_moves(cards, positions);
  const std::vector<MoveList> narrowed = list_moves(cards, jobs);
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    const GenerateJob& job = jobs[index];
    std::vector<FlaggedMove>& expected = full[index].moves;
    std::erase_if(expected, [&](FlaggedMove move) {
      return (job.mode == Mode::Captures && !move.noisy()) ||
             (job.mode == Mode::Checks && !move.check());
    });
    std::ranges::stable_sort(expected, {}, [&](FlaggedMove move) {
      const std::array groups = {move.move() == job.hash_move, move.noisy(),
                                 move.move() == job.killers[0], move.move() == job.killers[1]};
      return std::ranges::find(groups, true) - groups.begin();
    });
    CAPTURE(to_fen(job.position));
    REQUIRE(narrowed[index] == full[index]);
  }
}

TEST_CASE("Positions that have tripped other generators have the right counts") {
  const CardSet cards(open_conforming(GENERATE(from_range(generating_cards()))));
  const auto counts = [&](const Position& position) {
    std::vector<std::uint64_t> leaves;
    for (int depth = 1; depth <= 4; ++depth) {
      leaves.push_back(count_leaves(cards, position, depth));
    }
    return fmt::format("{}", fmt::join(leaves, " "));
  };
  const auto of = [](std::string_view fen) { return parse_fen(fen).position; };
  CHECK(counts(of("4k2r/8/8/8/8/8/8/R3K3 w KQkq - 0 1")) == "16 221 3610 57515");
  CHECK(counts(of("4k3/8/8/1K2Pp1r/8/8/8/8 w - f6 0 1")) == "9 123 915 14982");
  CHECK(counts(of("8/8/8/6k1/6pP/8/8/K7 b - h3 0 1")) == "8 29 195 1199");
  CHECK(counts(of("R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1")) == "218 99 19073 85043");
  CHECK(counts(of("1r2k3/8/8/8/8/8/8/R3K3 w Q - 0 1")) == "16 226 3602 57729");
  CHECK(counts(of("r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1").after(Move(7, 63)).after(Move(60, 51))) ==
        "30 447 11729 182797");
}

TEST_CASE("The breakdown of a published position is as published") {
  const CardSet cards(open_conforming(GENERATE(from_range(generating_cards()))));
  const Breakdown totals = break_down(cards, parse_fen(kKnownCounts[2].fen).position, 4);
  CHECK(std::vector{totals.leaves, totals.captures, totals.en_passant, totals.checks,
                    totals.discovered_checks, totals.checkmates} ==
        std::vector<std::uint64_t>{43238, 3348, 123, 1680, 106, 17});
}

TEST_CASE("More jobs than the card can hold may be in flight, and each can be aborted") {
  const auto card = open_conforming(GENERATE(from_range(generating_cards())));
  std::vector<PerftJob> jobs(300);
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    jobs[index].depth = index % 3 == 0 ? 2 : wire::kMaxPerftDepth;
    card->submit(jobs[index]);
  }
  for (int round = 0; round < 20; ++round) {
    card->poll();
  }
  for (std::size_t index = jobs.size(); index-- > 0;) {
    if (index % 3 != 0) {
      card->abort(jobs[index]);
    }
  }
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    card->wait(jobs[index]);
    REQUIRE(jobs[index].status == (index % 3 == 0 ? Status::Ok : Status::Aborted));
    REQUIRE(jobs[index].leaves == (index % 3 == 0 ? 400 : 0));
  }
  card->abort(jobs[0]);
  CHECK(jobs[0].status == Status::Ok);
}

TEST_CASE("An abandoned job is done at once, even behind others, and is never touched again") {
  const auto card = open_conforming(GENERATE(from_range(generating_cards())));
  std::vector<PerftJob> jobs(20);
  for (PerftJob& job : jobs) {
    job.depth = wire::kMaxPerftDepth;
    card->submit(job);
  }
  card->poll();
  for (auto job = jobs.rbegin(); job != jobs.rend(); ++job) {
    card->abandon(*job);
    REQUIRE((job->done && job->status == Status::Aborted));
    job->done = false;
  }
  PerftJob later;
  later.depth = 3;
  card->run(later);
  CHECK(later.leaves == 8902);
  CHECK(std::ranges::none_of(jobs, &Job::done));
}

TEST_CASE("A job that is out of range is refused at once") {
  const auto card = open_conforming(GENERATE(from_range(generating_cards())));
  PerftJob perft;
  perft.depth = GENERATE(-1, wire::kMaxPerftDepth + 1);
  CHECK_THROWS_AS(card->submit(perft), std::invalid_argument);
  for (const auto& [skip, count] : {std::pair{0, 0}, {0, 65}, {-1, 1}, {512, 1}}) {
    GenerateJob generate;
    generate.skip = skip;
    generate.count = count;
    CHECK_THROWS_AS(card->submit(generate), std::invalid_argument);
  }
}

TEST_CASE("The self-test passes good cards, and fails a bad one") {
  std::map<std::string, int> failed;
  Selftest selftest([&](const SelftestStage& stage) {
    if (stage.failed != 0) {
      failed[stage.name] += stage.failed;
    }
  });
  for (const std::string& name : generating_cards()) {
    selftest.run([&] { return open_conforming(name); });
  }
  CHECK(failed.empty());
  using Part = FaultyCard::Part;
  const auto failures_with = [&](Part broken) {
    selftest.run([&] { return std::make_unique<FaultyCard>(broken); });
    return std::exchange(failed, {});
  };
  CHECK(failures_with(Part::Counter)["perft"] > 100);
  CHECK(failures_with(Part::Network)["network"] > 0);
  CHECK(failures_with(Part::Table) == std::map<std::string, int>{{"table", 3}});
}

}  // namespace quadrille::testing
