#include <array>
#include <optional>
#include <random>

#include "Varbiter.h"
#include "quadrille/board.hpp"
#include "quadrille/wire_format.hpp"
#include "rtl/simulation.hpp"
#include "support/catch.hpp"

namespace quadrille::testing {
namespace {

struct Bids {
  Bitboard requests = 0;
  std::array<Bitboard, 3> values{};

  void set_value(Square square, unsigned value) {
    for (unsigned place = 0; place < 3; ++place) {
      values[place] = (values[place] & ~bit(square)) | Bitboard{value >> place & 1U} << square;
    }
  }

  /// The bits of a winner_t, with no square if nothing was found.
  [[nodiscard]] unsigned winner() const {
    int best = -1;
    Square first = 0;
    for (const Square square : wire::kSquareOrder) {
      const auto value =
          static_cast<int>((values[0] >> square & 1U) + 2 * (values[1] >> square & 1U) +
                           4 * (values[2] >> square & 1U));
      if (contains(requests, square) && value > best) {
        best = value;
        first = square;
      }
    }
    return requests == 0 ? 0 : 1U << 10U | (several(requests) ? 1U << 9U : 0) | best << 6U | first;
  }
};

/// Streams bids through the arbiter, one set a clock, and counts the wrong winners.
class Bench {
 public:
  void offer(const Bids& bids) {
    const std::array<Bitboard, 4> parts = {bids.values[0], bids.values[1], bids.values[2],
                                           bids.requests};
    for (int word = 0; word < 8; ++word) {
      arbiter_.bids_i[word] = static_cast<EData>(parts[word / 2] >> (32 * (word % 2)));
    }
    arbiter_.clock();
    if (expected_) {
      wrong_ += (*expected_ == 0 ? arbiter_.winner_o >> 6U != 0 : arbiter_.winner_o != *expected_)
                    ? 1
                    : 0;
    }
    expected_ = bids.winner();
  }

  int wrong() {
    offer({});
    return wrong_;
  }

 private:
  Simulated<Varbiter> arbiter_{1};
  std::optional<unsigned> expected_;
  int wrong_ = 0;
};

}  // namespace

TEST_CASE("The arbiter settles every pair of squares at every pair of values", "[arbiter]") {
  Bench bench;
  for (Square a = 0; a < 64; ++a) {
    for (Square b = a; b < 64; ++b) {
      for (unsigned values = 0; values < 64; ++values) {
        Bids bids{.requests = bit(a) | bit(b), .values = {~0ULL, ~0ULL, ~0ULL}};
        bids.set_value(a, values / 8);
        bids.set_value(b, values % 8);
        bench.offer(bids);
      }
    }
  }
  CHECK(bench.wrong() == 0);
}

TEST_CASE("The arbiter settles crowds, from full to empty", "[arbiter]") {
  Bench bench;
  std::mt19937_64 random(1);
  const auto thinned = [&](int most_halvings) {
    Bitboard squares = ~Bitboard{0};
    for (auto left = random() % (most_halvings + 1); left > 0; --left) {
      squares &= random();
    }
    return squares;
  };
  for (int round = 0; round < 200'000; ++round) {
    bench.offer({thinned(8), {thinned(6), thinned(6), thinned(6)}});
  }
  CHECK(bench.wrong() == 0);
}

}  // namespace quadrille::testing
