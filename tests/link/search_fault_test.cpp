// The engine beside the Verilated core, through a cable that fails in the middle of shared
// searches.
#include <fmt/format.h>

#include <numeric>

#include "Vsearching_serial.h"
#include "chess/move_generator.hpp"
#include "chess/stalemate.hpp"
#include "engine/bench.hpp"
#include "engine/engine.hpp"
#include "link/faulty_cable.hpp"
#include "link/link_transport.hpp"
#include "protocol/wire_card.hpp"
#include "quadrille/emulator.hpp"
#include "quadrille/error.hpp"
#include "quadrille/fen.hpp"
#include "selftest/sampler.hpp"
#include "support/catch.hpp"
#include "support/search_cases.hpp"

namespace quadrille::testing {
namespace {

using namespace std::chrono_literals;

constexpr LinkTiming kCableTiming = {.retry = 5ms, .tries = 10};

/// The line is legal. A mate ends it, and the host alone finds that mate too.
void require_sound(const Position& root, const SearchResult& result) {
  CAPTURE(to_fen(root), result.score);
  Position position = root;
  REQUIRE(!result.line.empty());
  for (const Move move : result.line) {
    REQUIRE(std::ranges::count(legal_moves(position), move, &FlaggedMove::move) == 1);
    position.play(move);
  }
  if (const auto moves = mate_in_moves(result.score)) {
    REQUIRE(is_checkmate(position));
    const Score alone =
        Engine().search(*open_emulator(), Game(root), {.mate = std::abs(*moves)}).score;
    REQUIRE((*moves > 0 ? alone >= result.score : alone <= result.score));
  }
}

void strike_searches(int searches, int seed) {
  ByteLevel<Vsearching_serial> device(seed);
  const auto cable = std::make_shared<FaultyCable>(device, 2.5 * kCableTiming.retry, seed);
  Sampler sampler(seed);
  int warnings = 0;
  Engine engine(shipped_weights(), 1, {.mode = Offload::Mode::On}, {},
                [&](const std::string& /*text*/) { ++warnings; });
  std::optional<CardSet> cards;
  std::uint64_t card_nodes = 0;
  for (int search = 0; search < searches; ++search) {
    cable->allow(400 * kCableTiming.retry);
    if (!cards) {
      cards.emplace(std::make_unique<WireCard>(
          std::make_unique<LinkTransport>(cable, kCableTiming, sampler.below(INT32_MAX))));
    }
    engine.get_ready(*cards);

    // Each search has four faults that the link hides, and some then have one that it cannot.
    constexpr int kHiddenKinds = static_cast<int>(Fault::Reset);
    for (int fault = 0; fault < 4; ++fault) {
      cable->plan(static_cast<Fault>((4 * search + fault) % kHiddenKinds),
                  static_cast<FaultyCable::Direction>(sampler.below(2)), sampler.below(500));
    }
    if (search % 2 == 1) {
      cable->plan(static_cast<Fault>(kHiddenKinds + search / 2 % (kFaultKinds - kHiddenKinds)),
                  FaultyCable::ToHost, 500 + sampler.below(500));
    }
    const Position root =
        parse_fen(search % 4 == 2 ? kRuleCases[0]
                                  : kBenchPositions[sampler.below(kBenchPositions.size())])
            .position;
    SearchControl control({.nodes = 10'000});
    const SearchResult result = engine.search(*cards, Game(root), control);
    require_sound(root, result);
    card_nodes += result.card_nodes;

    if (search % 2 == 1) {
      cards.reset();
      engine.forget_cards();
    }
    cable->mend();
  }
  CHECK(std::ssize(cable->struck()) == kFaultKinds);
  CHECK(warnings > 0);
  CHECK(card_nodes > 2000U * searches);
  fmt::print("{} faults struck {} searches, in which the card made {} nodes\n",
             std::accumulate(cable->struck().begin(), cable->struck().end(), 0,
                             [](int sum, const auto& entry) { return sum + entry.second; }),
             searches, card_nodes);
}

}  // namespace

TEST_CASE("Faults in shared searches give no illegal move, false mate or hang", "[search_faults]") {
  strike_searches(6, 1);
}

TEST_CASE("Nor do a thousand of them", "[.][long]") { strike_searches(300, 2); }

}  // namespace quadrille::testing
