#include "Vsquare.h"
#include "protocol/codec.hpp"
#include "rtl/simulation.hpp"
#include "support/catch.hpp"

namespace quadrille::testing {
namespace {

// Bit d is direction d, clockwise from north.
constexpr unsigned kStraight = 0x55;
constexpr unsigned kDiagonal = 0xaa;
constexpr unsigned kForward = 0x83;
constexpr unsigned kBackwardDiagonal = 0x28;
constexpr std::array<unsigned, King + 1> kSlides = {0, 0, 0, kDiagonal, kStraight, 0xff, 0};

constexpr unsigned own(Kind kind) { return wire::kOwnPiece + kind; }
constexpr unsigned opposite(unsigned direction) { return 1U << (direction ^ 4U); }

class Bench {
 public:
  explicit Bench(unsigned piece) {
    square_.rank_i = 3;
    square_.piece_i = piece;
    square_.by_piece_i = square_.tried_i = square_.is_victim_i = square_.in_check_i = 0;
    square_.probe_i = square_.threat_i = square_.sight_i = square_.reach_i = 0;
    square_.king_axes_i = square_.knight_reach_i = square_.landing_i = 0;
    settle();
  }

  Vsquare* operator->() { return &square_; }
  void clock() { square_.clock(); }
  /// Fills every stage with the present inputs.
  const Vsquare& settle() {
    for (int stage = 0; stage < 8; ++stage) {
      clock();
    }
    return square_;
  }

 private:
  Simulated<Vsquare> square_{1};
};

}  // namespace

TEST_CASE("In castling, a piece may land where another has just left", "[square]") {
  Bench square(own(King));
  constexpr std::array<Kind, 8> kAfter = {King, NoKind, Queen, Queen, Rook, Rook, Rook, Rook};
  for (unsigned landing = 0; landing < kAfter.size(); ++landing) {
    square->landing_i = landing;
    CHECK(square.settle().flipped_o == kAfter[landing]);
  }
}

TEST_CASE("An empty square propagates each ray, within the clock", "[square]") {
  Bench square(0);
  for (unsigned rays = 0; rays < 256; ++rays) {
    square->probe_i = rays;
    square->threat_i = rays ^ 0x0fU;
    square->sight_i = rays ^ 0x33U;
    square->reach_i = rays ^ 0x55U;
    square->eval();
    REQUIRE(square->probe_o == square->probe_i);
    REQUIRE(square->threat_o == square->threat_i);
    REQUIRE(square->sight_o == square->sight_i);
    REQUIRE(square->reach_o == square->reach_i);
  }
}

TEST_CASE("An enemy piece blocks every ray, and threatens as it moves", "[square]") {
  const Kind kind = GENERATE(Pawn, Knight, Bishop, Rook, Queen, King);
  Bench square(kind);
  square->probe_i = square->threat_i = square->sight_i = square->reach_i = 0xff;
  square.settle();
  const std::array<unsigned, King + 1> steps = {0, kBackwardDiagonal, 0, 0, 0, 0, 0xff};
  CHECK(square->threat_o == kSlides[kind]);
  CHECK(square->threat_step_o == steps[kind]);
  CHECK((square->knight_threat_o != 0) == (kind == Knight));
  CHECK((square->probe_o | square->sight_o | square->reach_o | square->reach_pawn_o) == 0);
  CHECK(square->flipped_o == own(kind));
}

TEST_CASE("The own king looks every way, and lets threats through", "[square]") {
  Bench square(own(King));
  square->threat_i = 0x12;
  CHECK(square.settle().sight_o == 0xff);
  CHECK(square->threat_o == 0x12);
}

TEST_CASE("A pinned piece sends rays only along its pin", "[square]") {
  const Kind kind = GENERATE(Pawn, Knight, Bishop, Rook, Queen);
  const unsigned direction = GENERATE(range(0U, 8U));
  const unsigned axis = 1U << direction | opposite(direction);
  Bench square(own(kind));
  square->sight_i = 1U << direction;
  square->threat_i = 0xffU ^ opposite(direction);
  CHECK(square.settle().reach_o == kSlides[kind]);
  CHECK(square->reach_pawn_o == (kind == Pawn ? kForward : 0));
  CHECK((square->knight_reach_o != 0) == (kind == Knight));
  CHECK(square->by_piece_o == 0);

  square->threat_i = opposite(direction);
  CHECK(square.settle().reach_o == (kSlides[kind] & axis));
  CHECK(square->reach_pawn_o == (kind == Pawn ? kForward & axis : 0));
  CHECK(square->knight_reach_o == 0);
  CHECK(square->by_piece_o == 1);
}

TEST_CASE("A slider that the king sees along its own line is a checker", "[square]") {
  const Kind kind = GENERATE(Knight, Bishop, Rook, Queen);
  const unsigned direction = GENERATE(range(0U, 8U));
  Bench square(kind);
  square->sight_i = 1U << direction;
  square.clock();
  CHECK(square->checker_o == (kSlides[kind] >> direction & 1U));
}

TEST_CASE("Each wire that arrives is a move, two clocks later", "[square]") {
  Bench square(0);
  int previous = 0;
  for (unsigned wires = 0; wires < 1U << 16U; ++wires) {
    square->reach_i = wires & 0xffU;
    square->knight_reach_i = wires >> 8U;
    square.clock();
    REQUIRE(square->moves_o == previous);
    previous = std::popcount(wires);
  }
}

TEST_CASE("In check, a square takes moves only if they block", "[square]") {
  Bench square(0);
  square->in_check_i = 1;
  square->reach_i = 0x03;
  CHECK(square.settle().moves_o == 0);
  square->sight_i = 1U << 2U;
  square->threat_i = opposite(2);
  CHECK(square.settle().moves_o == 2);
}

TEST_CASE("A victim bids its value until it is tried, and probes when chosen", "[square]") {
  const Kind kind = GENERATE(NoKind, Pawn, Knight, Bishop, Rook, Queen);
  Bench square(kind);
  CHECK(square->victim_bid_o == kind);
  square->by_piece_i = 1;
  CHECK(square.settle().victim_bid_o == 8 + kind);
  CHECK(square->probe_o == 0);
  square->is_victim_i = 1;
  CHECK(square.settle().probe_o == 0xff);
  square->tried_i = 1;
  CHECK(square.settle().victim_bid_o == kind);
}

TEST_CASE("A slider bids when probed along a line that it may take", "[square]") {
  const Kind kind = GENERATE(Bishop, Rook, Queen);
  const unsigned direction = GENERATE(range(0U, 8U));
  const unsigned value = 7 - kind;
  const unsigned bid = 8 * (kSlides[kind] >> direction & 1U) + value;
  Bench square(own(kind));
  square->probe_i = 1U << direction;
  CHECK(square.settle().aggressor_bid_o == bid);
  square->by_piece_i = 1;
  square->king_axes_i = 15U ^ 1U << direction % 4;
  CHECK(square.settle().aggressor_bid_o == value);
  square->king_axes_i = 1U << direction % 4;
  CHECK(square.settle().aggressor_bid_o == bid);
  square->tried_i = 1;
  CHECK(square.settle().aggressor_bid_o == value);
}

}  // namespace quadrille::testing
