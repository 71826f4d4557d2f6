#include "chess/game.hpp"
#include "chess/uci_move.hpp"
#include "quadrille/error.hpp"
#include "quadrille/fen.hpp"
#include "selftest/sampler.hpp"
#include "support/catch.hpp"

namespace quadrille {
namespace {

Position after(std::string_view fen, std::initializer_list<std::string_view> moves) {
  Position position = parse_fen(fen).position;
  for (const std::string_view move : moves) {
    position.play(parse_legal_uci(position, move));
  }
  return position;
}

}  // namespace

TEST_CASE("A position reached by moves equals the one read from its FEN, key and all") {
  Sampler sampler(1);
  for (int round = 0; round < 20'000; ++round) {
    const Position position = sampler.position();
    if (std::popcount(position.pieces(Pawn)) <= 8 || position.fullmove_number() > 1) {
      CAPTURE(to_fen(position));
      REQUIRE(parse_fen(to_fen(position)).position == position);
    }
  }
  CHECK(to_fen(Position()) == kStartFen);
}

TEST_CASE("A bad FEN is refused with its cause") {
  using Row = std::pair<std::string, std::string>;
  const auto [fen, cause] = GENERATE(values<Row>({
      {"", "found 0"},
      {"4k3/8/8/8/8/8/8/4K3", "found 1"},
      {"4k3/8/8/8/8/8/8/4K3 w - - 0 1 x", "found 7"},
      {"4k3/8/8/8/8/8/4K3 w - -", "7 ranks"},
      {"4k3/8/8/8/8/8/8/4K4 w - -", "rank 1 has 9 squares"},
      {"4k3/8/8/8/8/8/8/8888K w - -", "rank 1 has 33 squares"},
      {"4k2/8/8/8/8/8/8/4K3 w - -", "rank 8 has 7 squares"},
      {"4k3/8/8/8/3X4/8/8/4K3 w - -", "'X' on rank 4"},
      {"4k3/8/8/8/8/8/8/4K3 x - -", "side to move"},
      {"4k3/8/8/8/8/8/8/4K3 w Z -", "castling rights"},
      {"4k3/8/8/8/8/8/8/4K1RR w GH -", "White's castling rights"},
      {"4k3/8/8/8/8/8/8/4K3 w - e3", "rank 6"},
      {"4k3/8/8/8/8/8/8/4K3 w - - -1 1", "halfmove clock"},
      {"4k3/8/8/8/8/8/8/4K3 w - - 0 99999999999", "move number"},
      {"8/8/8/3k4/8/8/P7/8 w - - 0 1", "White has no king"},
      {"k3k3/8/8/8/8/8/8/4K3 w - -", "Black has 2 kings"},
      {"4k3/8/8/8/8/8/8/K3R3 w - - 0 1", "Black is in check, but White is to move"},
      {"8/8/8/8/8/8/k7/K7 w - -", "next to each other"},
      {"P3k3/8/8/8/8/8/8/4K3 w - -", "pawn on a8"},
      {"4k3/8/8/8/8/P7/PPPPPPPP/4K3 w - -", "White has 9 pawns"},
      {"4k3/8/8/8/8/NNNNNNNN/PPPPPPPP/4K3 w - -", "White has 17 men"},
  }));
  const std::string message = message_of<InputError>([text = fen] { parse_fen(text); });
  CAPTURE(fen, message);
  CHECK(mentions(message, cause));
}

TEST_CASE("Rights that the board cannot bear are dropped, with a warning") {
  const ParsedFen castling = parse_fen("4k2r/8/8/8/8/8/8/R3K3 w KQkq - 0 1");
  CHECK(to_fen(castling.position) == "4k2r/8/8/8/8/8/8/R3K3 w Qk - 0 1");
  CHECK(castling.warnings.size() == 2);
  const ParsedFen en_passant = parse_fen("4k3/8/8/3P4/8/8/8/4K3 w - e6");
  CHECK(en_passant.position.en_passant() == kNoSquare);
  CHECK(en_passant.warnings.size() == 1);
}

TEST_CASE("Chess960 rights are read as file letters or X-FEN") {
  const Position letters = parse_fen("1r2k1rr/8/8/8/8/8/8/1R2K1RR w GBhb - 0 1").position;
  CHECK(to_fen(letters) == "1r2k1rr/8/8/8/8/8/8/1R2K1RR w GQkq - 0 1");
  CHECK(parse_fen(to_fen(letters)).position == letters);
  CHECK(to_fen(parse_fen(to_fen(letters), CastlingLetters::Standard).position) ==
        "1r2k1rr/8/8/8/8/8/8/1R2K1RR w Gk - 0 1");
}

TEST_CASE("An en passant square that cannot be used leaves no trace") {
  CHECK(after("4k3/5p2/8/1K2P2r/8/8/8/8 b - - 0 1", {"f7f5"}).key() ==
        parse_fen("4k3/8/8/1K2Pp1r/8/8/8/8 w - -").position.key());
  CHECK(after("4k3/5p2/8/1K2P3/8/8/8/8 b - - 0 1", {"f7f5"}).key() !=
        parse_fen("4k3/8/8/1K2Pp2/8/8/8/8 w - -").position.key());
}

TEST_CASE("Castling is read in either style, and written in the chosen one") {
  const Position position = parse_fen("r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1").position;
  const Move castle = parse_legal_uci(position, "e1g1");
  CHECK(castle == parse_legal_uci(position, "e1h1"));
  CHECK(to_uci(position, castle, CastlingStyle::Standard) == "e1g1");
  CHECK(to_uci(position, castle, CastlingStyle::Chess960) == "e1h1");

  const Position shuffled = parse_fen("4k3/8/8/8/8/8/8/5K1R w H - 0 1").position;
  CHECK(to_uci(shuffled, Move(5, 7), CastlingStyle::Standard) == "f1h1");
  CHECK_FALSE(shuffled.is_castling(parse_legal_uci(shuffled, "f1g1")));
}

TEST_CASE("A bad move is refused with its cause") {
  for (const char* text : {"", "e2", "e2e9", "i2e4", "e7e8k", "e7e8 ", "e2e4qq", "Nf3"}) {
    CHECK(mentions(message_of<InputError>([&] { parse_uci(Position(), text); }), "bad move"));
  }
  for (const char* text : {"e2e5", "e2e4q", "e1g1", "0000"}) {
    CHECK(mentions(message_of<InputError>([&] { parse_legal_uci(Position(), text); }), "illegal"));
  }
}

TEST_CASE("Only positions where no mate can happen are dead") {
  const auto dead = [](std::string_view fen) { return is_dead(parse_fen(fen).position); };
  CHECK(dead("4k3/8/8/8/8/8/8/4K3 w - -"));
  CHECK(dead("4k3/8/8/8/8/8/8/4KN2 w - -"));
  CHECK(dead("2b1k3/8/8/8/8/8/8/4KB2 w - -"));
  CHECK_FALSE(dead("1b2k3/8/8/8/8/8/8/4KB2 w - -"));
  CHECK_FALSE(dead("1n2k3/8/8/8/8/8/8/4KN2 w - -"));
  CHECK_FALSE(dead("4k3/8/8/8/8/8/P7/4K3 w - -"));
}

}  // namespace quadrille
