#include "chess/move_generator.hpp"
#include "chess/perft.hpp"
#include "quadrille/fen.hpp"
#include "selftest/sampler.hpp"
#include "support/catch.hpp"

namespace quadrille {
namespace {

std::uint64_t perft_by_lists(const Position& position, int depth) {
  const std::vector<FlaggedMove> moves = legal_moves(position);
  if (depth == 1) {
    return moves.size();
  }
  std::uint64_t leaves = 0;
  for (const FlaggedMove move : moves) {
    leaves += perft_by_lists(position.after(move.move()), depth - 1);
  }
  return leaves;
}

}  // namespace

TEST_CASE("Every leaf counter agrees with the move lists") {
  Sampler sampler(1);
  for (int round = 0; round < 50'000; ++round) {
    const Position position = sampler.position();
    const int depth = round % 50 == 0 ? 3 : 1 + round % 2;
    const std::uint64_t expected = perft_by_lists(position, depth);
    for (const LeafCounter& counter : leaf_counters()) {
      if (perft(position, depth, counter) != expected) {
        FAIL(std::string(counter.name)
             << " is wrong at depth " << depth << " in " << to_fen(position));
      }
    }
  }
  CHECK(leaf_counters().back().name == std::string("portable"));
}

TEST_CASE("Every leaf counter gives the published counts") {
  for (const LeafCounter& counter : leaf_counters()) {
    for (const KnownCount& known : kKnownCounts) {
      CHECK(perft(parse_fen(known.fen).position, known.depth, counter) == known.leaves);
    }
  }
}

}  // namespace quadrille
