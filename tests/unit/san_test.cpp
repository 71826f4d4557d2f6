#include "formats/san.hpp"

#include <array>
#include <random>

#include "chess/move_generator.hpp"
#include "chess/uci_move.hpp"
#include "quadrille/error.hpp"
#include "quadrille/fen.hpp"
#include "support/catch.hpp"

namespace quadrille::testing {
namespace {

using SanRow = std::array<std::string, 3>;

const std::string kThreeKnights = "7k/8/8/1N6/8/1N3N2/8/4K3 w - - 0 1";
const std::string kPinnedKnight = "4r2k/8/8/8/8/1N6/4N3/4K3 w - - 0 1";
const std::string kSpecialMoves = "r3k3/1P6/8/3pP3/2n5/1P6/4B3/R3K2R w KQq d6 0 1";
const std::string kChess960 = "4k3/8/8/8/8/8/8/1R3K1R w HB - 0 1";

Position at(const std::string& fen) { return parse_fen(fen).position; }

}  // namespace

TEST_CASE("SAN says as much as it must, and no more") {
  const auto [fen, uci, san] = GENERATE(values<SanRow>({
      {kThreeKnights, "b3d4", "Nb3d4"},
      {kThreeKnights, "b5d4", "N5d4"},
      {kThreeKnights, "f3d4", "Nfd4"},
      {kPinnedKnight, "b3d4", "Nd4"},
      {kSpecialMoves, "e5d6", "exd6"},
      {kSpecialMoves, "b7a8q", "bxa8=Q+"},
      {kSpecialMoves, "b7b8n", "b8=N"},
      {kSpecialMoves, "e1g1", "O-O"},
      {kSpecialMoves, "e1c1", "O-O-O"},
      {kChess960, "f1h1", "O-O"},
      {kChess960, "f1b1", "O-O-O"},
      {kChess960, "f1g1", "Kg1"},
      {"6k1/5ppp/8/8/8/8/8/RR4K1 w - -", "b1b8", "Rb8#"},
  }));
  const Position position = at(fen);
  const Move move = parse_legal_uci(position, uci);
  CHECK(to_san(position, move) == san);
  CHECK(parse_san(position, san) == move);
  CHECK(parse_san(position, uci) == move);
}

TEST_CASE("Loosely written moves are read") {
  const auto [fen, written, san] = GENERATE(values<SanRow>({
      {kPinnedKnight, "Nbd4", "Nd4"},
      {kPinnedKnight, "Nb3-d4!?", "Nd4"},
      {kPinnedKnight, "♘d4", "Nd4"},
      {kPinnedKnight, "nd4", "Nd4"},
      {kSpecialMoves, "0-0", "O-O"},
      {kSpecialMoves, "o-o-o+", "O-O-O"},
      {kSpecialMoves, "Ke1-g1", "O-O"},
      {kSpecialMoves, "e1h1", "O-O"},
      {kSpecialMoves, "ed6", "exd6"},
      {kSpecialMoves, "exd6 e.p.", "exd6"},
      {kSpecialMoves, "e5:d6ep", "exd6"},
      {kSpecialMoves, "ba8Q", "bxa8=Q+"},
      {kSpecialMoves, "b8b", "b8=B"},
      {kSpecialMoves, "b8(R)", "b8=R+"},
      {kSpecialMoves, "Bc4", "Bxc4"},
      {kSpecialMoves, "bxc4", "bxc4"},
  }));
  CAPTURE(written);
  CHECK(to_san(at(fen), parse_san(at(fen), written)) == san);
}

TEST_CASE("A small b is a bishop only where it cannot be a pawn") {
  const Position position = at("4k3/8/8/8/1Pn5/1P6/8/4KB2 w - -");
  CHECK(to_san(position, parse_san(position, "bd3")) == "Bd3");
  CHECK(to_san(position, parse_san(position, "bxc4")) == "bxc4");
  const Position open = at("4k3/8/8/8/1P6/8/8/4KB2 w - -");
  CHECK(to_san(open, parse_san(open, "bb5")) == "Bb5+");
}

TEST_CASE("A bad SAN move is refused with its cause") {
  const auto [fen, written, cause] = GENERATE(values<SanRow>({
      {kThreeKnights, "Nbd4", "ambiguous move 'Nbd4': it could be N5d4 or Nb3d4"},
      {kSpecialMoves, "b8", "ambiguous"},
      {kPinnedKnight, "Ned4", "illegal move 'Ned4'"},
      {kPinnedKnight, "O-O", "illegal"},
      {kSpecialMoves, "d6", "illegal"},
      {kSpecialMoves, "Kg1", "illegal"},
      {kSpecialMoves, "Kxh1", "illegal"},
      {kSpecialMoves, "b8=K", "illegal"},
      {kSpecialMoves, "e6=Q", "illegal"},
      {kSpecialMoves, "", "unreadable"},
      {kSpecialMoves, "--", "unreadable"},
      {kSpecialMoves, "0000", "unreadable"},
      {kSpecialMoves, "Sf3", "unreadable"},
      {kSpecialMoves, "e9", "unreadable"},
  }));
  CAPTURE(written);
  const Position position = at(fen);
  const std::string text = written;
  CHECK(message_of<InputError>([&] { parse_san(position, text); }).starts_with(cause));
}

TEST_CASE("Every move of a random game survives being written and read") {
  Position position = at(GENERATE(as<std::string>(), std::string(kStartFen), kSpecialMoves,
                                  kChess960, "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - -"));
  std::mt19937 random(1);
  for (int ply = 0; ply < 100; ++ply) {
    const auto moves = legal_moves(position);
    if (moves.empty()) {
      break;
    }
    for (const FlaggedMove legal : moves) {
      REQUIRE(parse_san(position, to_san(position, legal.move())) == legal.move());
    }
    position.play(moves[random() % moves.size()].move());
  }
}

}  // namespace quadrille::testing
