// The queue, and the parts that proofs and merged counts rest on.
#include "cards/open_card.hpp"
#include "chess/move_generator.hpp"
#include "chess/stalemate.hpp"
#include "mate/mate_in_one.hpp"
#include "mate/proof_table.hpp"
#include "perft/frontier.hpp"
#include "quadrille/error.hpp"
#include "quadrille/fen.hpp"
#include "queue/in_order.hpp"
#include "selftest/sampler.hpp"
#include "support/catch.hpp"

namespace quadrille::testing {
namespace {

struct Numbered : queue::OrderedTask {
  int number = 0;
};

/// `hook` is told of each number at its source, its work and its delivery, and may throw.
void run_numbers(std::vector<int>& delivered, int count,
                 const std::function<void(char, int)>& hook) {
  const CardSet cards = open_cards({"emulator"}, 3);
  queue::Queue queue(queue::seats_for_contexts(cards));
  int next = 0;
  queue::in_order<Numbered>(
      queue,
      [&]() -> std::optional<Numbered> {
        hook('s', next);
        return next < count ? std::optional(Numbered{{}, next++}) : std::nullopt;
      },
      [&](queue::Task& task, queue::Worker& worker) {
        const int number = static_cast<Numbered&>(task).number;
        PerftJob job = {{}, Position(), number % 7 == 0 ? 4 : 1};
        worker.run(job);
        hook('w', number);
      },
      [&](const Numbered& item) {
        hook('d', item.number);
        delivered.push_back(item.number);
      });
}

}  // namespace

TEST_CASE("A queue delivers in order, and holds few tasks between") {
  std::vector<int> delivered;
  std::size_t most_held = 0;
  run_numbers(delivered, 2000, [&](char stage, int number) {
    if (stage == 's') {
      most_held = std::max(most_held, number - delivered.size());
    }
  });
  CHECK(delivered.size() == 2000);
  CHECK(std::ranges::adjacent_find(delivered, std::greater_equal()) == delivered.end());
  CHECK(most_held < 3 * 16);
}

TEST_CASE("A failure ends a queue's run, and nothing after it is delivered") {
  const char failing = GENERATE('s', 'w', 'd');
  std::vector<int> delivered;
  const auto hook = [&](char stage, int number) {
    if (stage == failing && number == 300) {
      throw InputError("planted");
    }
  };
  CHECK_THROWS_AS(run_numbers(delivered, 2000, hook), InputError);
  CHECK(delivered.size() <= 300);
  CHECK(delivered.size() >= (failing == 'w' ? 300 - 3 * 16 : 300));
}

TEST_CASE("A packed position keeps all but the counters, and the host's mate tests are exact") {
  Sampler sampler(11);
  int mates = 0;
  for (int turn = 0; turn < 20'000; ++turn) {
    const Position position = sampler.position();
    const Position unpacked = PackedPosition(position).unpack();
    CAPTURE(to_fen(position));
    REQUIRE(unpacked.key() == position.key());
    REQUIRE(PackedPosition(unpacked) == PackedPosition(position));

    const std::vector<FlaggedMove> moves = legal_moves(position);
    const bool expected = std::ranges::any_of(moves, [&](FlaggedMove move) {
      return move.check() && legal_moves(position.after(move.move())).empty();
    });
    std::uint64_t nodes = 0;
    REQUIRE(can_move(position) == !moves.empty());
    REQUIRE(mate::has_mate_in_one(position, nodes) == expected);
    mates += expected ? 1 : 0;
  }
  CHECK(mates > 300);
}

TEST_CASE("A merged frontier has the published number of distinct positions") {
  // OEIS A083276, in which en passant counts only where it is legal.
  Frontier frontier(Position(), true);
  for (const auto& [distinct, paths] :
       {std::pair(20U, 20U), {400, 400}, {5362, 8902}, {72'078, 197'281}}) {
    REQUIRE(frontier.advance(1U << 30U, [](double /*share*/) {}));
    std::uint64_t total = 0;
    for (const Frontier::Entry& entry : frontier.entries()) {
      total += entry.paths;
    }
    CHECK((frontier.entries().size() == distinct && total == paths));
  }
  CHECK(!frontier.advance(1U << 22U, [](double /*share*/) {}));
  CHECK((frontier.depth() == 4 && frontier.entries().size() == 72'078));
}

TEST_CASE("A verdict holds only for its own attacker, length and fifty-move count") {
  mate::ProofTable table(1);
  Position position;
  table.store({position, 5}, false);
  table.store({position, 9}, true);
  CHECK((table.probe({position, 3}) == false && table.probe({position, 11}) == true));
  CHECK(!table.probe({position, 7}).has_value());
  CHECK(!table.probe({position, 4}).has_value());
  position.set_halfmove_clock(91);
  CHECK(table.probe({position, 9}) == true);
  position.set_halfmove_clock(92);
  CHECK(!table.probe({position, 9}).has_value());
}

}  // namespace quadrille::testing
