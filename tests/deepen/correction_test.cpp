// The lane's correction history.
#include "lane/correction.hpp"

#include "chess/move_generator.hpp"
#include "quadrille/fen.hpp"
#include "selftest/sampler.hpp"
#include "support/catch.hpp"
#include "support/search_cases.hpp"

namespace quadrille::testing {

using lane::Correction;
using lane::CorrectionKeys;

TEST_CASE("A move leaves the keys of the men that its position has from scratch") {
  Sampler sampler(3);
  for (std::size_t turn = 0; turn < 500; ++turn) {
    const Position position =
        turn < kRuleCases.size() ? parse_fen(kRuleCases[turn]).position : sampler.position();
    for (const FlaggedMove move : legal_moves(position)) {
      CorrectionKeys keys(position);
      keys.play(position, move);
      const CorrectionKeys fresh(position.after(move.move()));
      REQUIRE((keys[0] == fresh[0] && keys[1] == fresh[1] && keys[2] == fresh[2]));
    }
  }
}

TEST_CASE("A correction nears a steady error, for that mover alone") {
  const Score error = GENERATE(-90, 9, 150);
  const CorrectionKeys keys{Position()};
  Correction correction;
  for (int clock = 0; clock < 8000; ++clock) {
    correction.tick();
    if (clock % 17 == 0) {
      correction.update(keys, White, 1, error - correction.of(keys, White), clock % 256);
    }
  }
  CHECK(std::abs(correction.of(keys, White) - error) <= 2);
  CHECK(correction.of(keys, Black) == 0);
}

TEST_CASE("An update shows fourteen clocks later, and takes the port from the next three passes") {
  const CorrectionKeys keys{Position()};
  Correction correction;
  for (int clock = 0; clock < 20; ++clock) {
    CHECK((correction.of(keys, White) != 0) == (clock >= 14));
    if (clock < 4) {
      correction.update(keys, clock == 0 ? White : Black, 4, 100, 0);
    }
    correction.tick();
  }
  CHECK(correction.of(keys, Black) == 0);
}

}  // namespace quadrille::testing
