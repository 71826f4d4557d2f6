// What a null-window search returns below the root, where no wider search corrects it.
#include <memory>

#include "chess/move_generator.hpp"
#include "chess/uci_move.hpp"
#include "emulator/emulator_card.hpp"
#include "eval/weights_file.hpp"
#include "quadrille/fen.hpp"
#include "search/searcher.hpp"
#include "support/catch.hpp"

namespace quadrille::testing {
namespace {

Window above(Score alpha) { return {alpha, alpha + 1}; }

/// The mover's score for `uci`, by the plain weights.
Score score_of(std::string_view fen, std::string_view uci, int depth, Window window,
               Features features, const Parameters& parameters = {}) {
  const Game game(parse_fen(fen).position);
  const std::vector<FlaggedMove> moves = legal_moves(game.position());
  const FlaggedMove move =
      *std::ranges::find(moves, parse_legal_uci(game.position(), uci), &FlaggedMove::move);
  const Evaluator evaluator({plain_weights()});
  TranspositionTable table(1);
  SearchControl control({});
  const auto histories = std::make_unique<Histories>();
  Node root = {.ply = 0,
               .depth = depth,
               .window = window,
               .type = window.beta == window.alpha + 1 ? NodeType::All : NodeType::Pv};
  EmulatorCard card;
  return Searcher({game, evaluator, table, control, features, parameters}, card, *histories)
      .search_root_move(root, move);
}

}  // namespace

TEST_CASE("No pruning of a node hides its stalemate") {
  constexpr std::string_view kQueenUp = "7k/8/6K1/8/8/8/8/5Q2 w - -";
  Parameters no_razoring;
  no_razoring.razoring_max_depth = 0;
  SECTION("futility") {
    CHECK(score_of(kQueenUp, "f1f7", 2, above(10), {Feature::Futility}, no_razoring) == kDraw);
  }
  SECTION("razoring") {
    CHECK(score_of(kQueenUp, "f1f7", 2, above(10), {Feature::Futility}) == kDraw);
  }
  // Black is far ahead, but every man is blocked.
  constexpr std::string_view kBlocked = "8/8/8/8/8/1p1p4/pPpP4/kbK4N w - -";
  SECTION("reverse futility") {
    CHECK(score_of(kBlocked, "h1g3", 2, above(-10), {Feature::Futility}) == kDraw);
  }
}

TEST_CASE("A capture that delta pruning skips still counts in the bound") {
  // Black will take the knight, and still be far behind.
  constexpr std::string_view kFen = "4k3/8/3p4/8/8/5N2/8/QR2K3 w - -";
  const Score exact = score_of(kFen, "f3e5", 1, {-kInfinity, kInfinity}, {});
  const Score at_least = score_of(kFen, "f3e5", 1, above(0), {Feature::Futility});
  CHECK((0 < at_least && at_least <= exact));
}

TEST_CASE("Null move verification sees a zugzwang that a spare move puts off") {
  // Morphy's problem, with a pawn move for each side.
  constexpr std::string_view kFen = "kbK5/pp6/1P5p/8/7P/8/4P3/R7 w - -";
  Parameters verifies_once;
  verifies_once.nmp_reduction = 4;
  verifies_once.nmp_depth_divisor = 4;
  verifies_once.nmp_max_eval_reduction = 2;
  verifies_once.nmp_verification_depth = 20;
  CHECK(score_of(kFen, "a1a6", 21, above(5000), {Feature::NullMove}, verifies_once) > 5000);
}

}  // namespace quadrille::testing
