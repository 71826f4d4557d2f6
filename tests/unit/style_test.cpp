#include "style/style.hpp"

#include <ranges>

#include "chess/move_generator.hpp"
#include "formats/san.hpp"
#include "learn/style_fit.hpp"
#include "quadrille/fen.hpp"
#include "selftest/sampler.hpp"
#include "support/catch.hpp"

namespace quadrille::testing {

TEST_CASE("Each feature of a style holds for a move that has it, and not for one that lacks it") {
  struct Example {
    std::string_view name, fen, with, without;
  };
  constexpr std::string_view kOpen =
      "r1bqk2r/ppp2ppp/2n2n2/1B1pp3/1b1PP3/2N2N2/PPP2PPP/R1BQK2R w KQkq -";
  constexpr std::string_view kAttack = "3q2k1/5ppp/8/1P6/7P/8/2P2PP1/R2Q2K1 w - -";
  const std::array<Example, style::kTraits.size()> examples = {{
      {"checks", kOpen, "Bxc6", "Ba4"},
      {"discovered-checks", "4k3/8/8/8/4N3/8/8/4R1K1 w - -", "Nc3", "Re2"},
      {"captures", kOpen, "exd5", "a3"},
      {"trades", kOpen, "Bxc6", "exd5"},
      {"queen-trades", "r2q2k1/8/8/8/8/8/8/3Q2K1 w - -", "Qxd8", "Qd2"},
      {"sacrifices", kOpen, "Bh6", "Bg5"},
      {"threats", kOpen, "a3", "h3"},
      {"king-pressure", kAttack, "Qh5", "Qc1"},
      {"pawn-storms", kAttack, "h5", "c4"},
      {"space", kAttack, "Ra7", "Kh1"},
      {"mobility", kStartFen, "e4", "a3"},
      {"restraint", "3r2k1/8/8/8/8/4P3/2N5/6K1 w - -", "Nd4", "Kh1"},
      {"centralising", kStartFen, "Nf3", "e4"},
      {"development", kOpen, "Bg5", "Ba4"},
      {"castling", kOpen, "O-O", "Kf1"},
      {"retreats", kOpen, "Be2", "Bg5"},
      {"pawn-moves", kOpen, "a3", "exd5"},
      {"king-moves", kOpen, "Kf1", "O-O"},
      {"queen-moves", kOpen, "Qe2", "Be2"},
      {"open-files", "6k1/8/8/8/8/8/PP6/R5K1 w - -", "Rc1", "Rb1"},
      {"passed-pawns", kAttack, "b6", "h5"},
      {"escapes", kAttack, "Qe1", "Ra2"},
      {"loosening", kAttack, "g3", "c3"},
      {"bishop-for-knight", kOpen, "Bxc6", "Nxe5"},
  }};
  for (std::size_t trait = 0; trait < examples.size(); ++trait) {
    const Example& example = examples[trait];
    const Position position = parse_fen(example.fen).position;
    const auto amount = [&](std::string_view san) {
      const std::vector<FlaggedMove> moves = legal_moves(position);
      const auto move = std::ranges::find(moves, parse_san(position, san), &FlaggedMove::move);
      return style::traits_of(position, *move)[trait];
    };
    CAPTURE(example.name);
    CHECK(style::kTraits[trait].name == example.name);
    CHECK(amount(example.with) >= 0.5);
    CHECK(amount(example.without) <= 0);
  }
}

TEST_CASE("A player who chooses at random gains nothing on left-out games, within the error bars") {
  constexpr int kRuns = 40;
  double total_gain = 0;
  int beyond_bar = 0;
  for (int run = 0; run < kRuns; ++run) {
    Sampler sampler(run);
    std::vector<learn::GameDecisions> games(20, learn::GameDecisions(8, learn::Decision(3)));
    for (learn::Decision& decision : games | std::views::join) {
      for (learn::Proposal& move : decision) {
        std::ranges::generate(move.traits, [&] { return sampler.below(2); });
      }
      decision[sampler.below(3)].played = true;
      decision[sampler.below(3)].control = true;
    }
    const learn::Estimate gain = learn::fit_style(games, {.margin = 500}, 1).gain;
    total_gain += gain.value;
    beyond_bar += std::abs(gain.value) > gain.error ? 1 : 0;
  }
  CHECK(std::abs(total_gain / kRuns) < 0.03);
  CHECK(beyond_bar <= kRuns / 5);
}

}  // namespace quadrille::testing
