// The engine beside each kind of card. tests/deepen has what passes between them.
#include "cards/timed_cards.hpp"
#include "chess/move_generator.hpp"
#include "emulator/emulator_card.hpp"
#include "engine/bench.hpp"
#include "engine/engine.hpp"
#include "quadrille/error.hpp"
#include "quadrille/fen.hpp"
#include "support/cards.hpp"
#include "support/catch.hpp"
#include "timed/links.hpp"

namespace quadrille::testing {
namespace {

constexpr Offload kOn = {.mode = Offload::Mode::On};

SearchResult offloaded(const CardSet& cards, std::string_view fen, const Limits& limits,
                       const Offload& offload = {}) {
  Engine engine;
  engine.set_offload(offload);
  engine.get_ready(cards);
  SearchControl control(limits);
  return engine.search(cards, Game(parse_fen(fen).position), control);
}

bool same_search(const SearchResult& one, const SearchResult& other) {
  return one.line == other.line && one.score == other.score && one.nodes == other.nodes &&
         one.card_nodes == other.card_nodes;
}

/// Fails the test unless every move is legal.
Position end_of(std::string_view fen, const Variation& variation) {
  Position position = parse_fen(fen).position;
  for (const Move move : variation.line) {
    REQUIRE(std::ranges::count(legal_moves(position), move, &FlaggedMove::move) == 1);
    position.play(move);
  }
  return position;
}

/// An emulator that passes for a card with a clock, and lets a test meddle with each deepen job.
class MeddledCard final : public Card {
 public:
  using Meddle = std::function<void(EmulatorCard&)>;

  MeddledCard(unsigned lacking, Meddle meddle) : meddle_(std::move(meddle)) {
    identity_.capabilities &= ~lacking;
  }
  [[nodiscard]] const Identity& identity() const override { return identity_; }
  void submit(GenerateJob& job) override { inner_.submit(job); }
  void submit(PerftJob& job) override { inner_.submit(job); }
  void submit(IdentifyJob& job) override { inner_.submit(job); }
  void submit(ExchangeJob& job) override { inner_.submit(job); }
  void submit(NetworkJob& job) override { inner_.submit(job); }
  void submit(DeepenJob& job) override {
    meddle_(inner_);
    inner_.submit(job);
  }
  void abort(Job& job) override { inner_.abort(job); }
  void poll() override { inner_.poll(); }
  [[nodiscard]] std::optional<std::uint64_t> cycles() const override { return 0; }

 private:
  EmulatorCard inner_;
  Identity identity_ = inner_.identity();
  Meddle meddle_;
};

CardSet meddled(MeddledCard::Meddle meddle, unsigned lacking = 0) {
  return CardSet(std::make_unique<MeddledCard>(lacking, std::move(meddle)));
}

}  // namespace

TEST_CASE("On a card with no link, the card has most of the nodes, and a search repeats") {
  const std::string name = GENERATE(from_range(card_names()));
  if (is_timed(name)) {
    return;
  }
  const auto search = [&] {
    return offloaded(open_cards({name}, 1), kBenchPositions[6], {.nodes = 20'000}, kOn);
  };
  const SearchResult first = search();
  CAPTURE(name);
  CHECK(first.card_nodes > first.nodes / 2);
  end_of(kBenchPositions[6], first);
  CHECK(same_search(search(), first));
}

TEST_CASE("Beside a card, and with other threads, a mate comes with its distance and its line") {
  const std::string_view fen = "r1b1kb1r/pppp1ppp/5q2/4n3/3KP3/2N3PN/PPP4P/R1BQ1B1R b kq - 0 1";
  const SearchResult result =
      offloaded(open_cards({"emulator"}, GENERATE(1, 3)), fen, {.depth = 13}, kOn);
  CHECK(mate_in_moves(result.score) == 3);
  CHECK(result.line.size() == 5);
  const Position end = end_of(fen, result);
  CHECK((end.checkers() != 0 && legal_moves(end).empty()));
}

TEST_CASE("However it is stopped, a search beside a card gives legal lines, best first") {
  const CardSet cards = open_cards({"emulator"}, 1);
  for (int round = 0; round < 120; ++round) {
    const std::string_view fen = kBenchPositions[round % kBenchPositions.size()];
    const std::uint64_t limit = 5000 + 257 * round;
    const SearchResult result =
        offloaded(cards, fen, {.nodes = limit, .variations = 1 + round % 3}, kOn);
    CAPTURE(round);
    REQUIRE(!result.line.empty());
    REQUIRE(result.nodes >= limit);
    REQUIRE(result.nodes <= 2 * limit);
    end_of(fen, result);
    for (const Variation& other : result.runners_up) {
      end_of(fen, other);
      REQUIRE((other.score <= result.score && other.best_move() != result.best_move()));
    }
  }
}

TEST_CASE("A card that never keeps its network is left out, with the cause") {
  const CardSet forgetful = meddled([](EmulatorCard& card) {
    NetworkJob first_part;
    card.run(first_part);
  });
  std::string last_warning;
  Engine engine(shipped_weights(), 1, {}, {},
                [&](const std::string& text) { last_warning = text; });
  const SearchResult result = engine.search(forgetful[0], Game(), {.nodes = 100'000});
  CHECK((result.card_nodes == 0 && !result.line.empty()));
  CHECK(mentions(last_warning, "does not keep the network"));
}

TEST_CASE("Auto offloads to a card that can search, and to no other") {
  const auto leave_alone = [](EmulatorCard& /*card*/) {};
  const CardSet lean = meddled(leave_alone, static_cast<unsigned>(Capability::Search));
  CHECK(offloaded(meddled(leave_alone), kStartFen, {.depth = 8}).card_nodes > 0);
  CHECK(offloaded(lean, kStartFen, {.depth = 8}).card_nodes == 0);
  CHECK(offloaded(open_cards({"emulator"}, 1), kStartFen, {.depth = 8}).card_nodes == 0);
  CHECK(mentions(message_of<CardError>([&] { offloaded(lean, kStartFen, {}, kOn); }),
                 "does not search"));
}

#ifdef QUADRILLE_HAS_SYSTEMC
TEST_CASE("On every link, a search keeps to its modelled time and leaves the card idle") {
  const timed::Link link = GENERATE(from_range(timed::kLinks));
  const CardSet cards = open_cards({"timed:ulx3s-85f"}, 1, {.link = std::string(link.name)});
  const SearchResult result = offloaded(cards, kBenchPositions[2], {.movetime = Milliseconds(30)});
  CHECK(result.card_nodes > 0);
  CHECK(result.elapsed >= Milliseconds(30));
  CHECK(result.elapsed < Milliseconds(32));
  end_of(kBenchPositions[2], result);
  // A part waits for every job to end, and on the slowest link so do the aborts before it.
  const auto time_to_load = [&] {
    const Seconds before = cards.modelled().value().time;
    NetworkJob first_part;
    cards[0].run(first_part);
    return cards.modelled().value().time - before;
  };
  const Seconds after_search = time_to_load();
  CHECK(after_search < time_to_load() + Milliseconds(4));
}
#endif

}  // namespace quadrille::testing
