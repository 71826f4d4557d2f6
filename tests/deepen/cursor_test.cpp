// The lane's move picker, against the software generator.
#include "lane/cursor.hpp"

#include <set>

#include "chess/move_generator.hpp"
#include "quadrille/fen.hpp"
#include "selftest/sampler.hpp"
#include "support/catch.hpp"

namespace quadrille::testing {
namespace {

using lane::Cursor;
using Moves = std::vector<unsigned>;

Cursor scanned(const Position& board) {
  Cursor cursor;
  cursor.scan(board, Cursor::Scope::All);
  return cursor;
}

/// `between` is called before each pick.
template <typename Between>
Moves drain(Cursor cursor, const Position& board, const lane::History& history, Between between,
            Cursor::Caution caution = {true, true}) {
  Moves moves;
  while (!cursor.empty()) {
    between();
    const Move move = cursor.has_noisy()
                          ? cursor.next_noisy(board, true)
                          : cursor.next_quiet(board, history.levels(board.mover()), caution).move;
    moves.push_back(move.bits());
  }
  return moves;
}

Moves legal(const Position& board, bool (FlaggedMove::*only)() const = nullptr) {
  Moves moves;
  for (const FlaggedMove move : legal_moves(board)) {
    if (only == nullptr || (move.*only)()) {
      moves.push_back(move.move().bits());
    }
  }
  return moves;
}

Moves sorted(Moves moves) {
  std::ranges::sort(moves);
  return moves;
}

}  // namespace

TEST_CASE("With no history, moves come in the array's order, but for those a pawn could take") {
  Sampler sampler(1);
  for (int turn = 0; turn < 20'000; ++turn) {
    const Position board = sampler.position();
    std::vector<FlaggedMove> expected = legal_moves(board);
    std::ranges::stable_partition(expected, [&](FlaggedMove move) {
      const Bitboard guards =
          pawn_attacks(board.mover(), move.move().to()) & board.pieces(!board.mover(), Pawn);
      return move.noisy() || move.castle() || guards == 0 ||
             board.kind_at(move.move().from()) == Pawn;
    });
    Moves order;
    std::ranges::transform(expected, std::back_inserter(order),
                           [](FlaggedMove move) { return move.move().bits(); });
    CAPTURE(to_fen(board));
    REQUIRE(drain(scanned(board), board, {}, [] {}, {.pawn_threats = true}) == order);
  }
}

TEST_CASE("A history that changes between picks neither skips a move nor repeats one") {
  Sampler sampler(2);
  lane::History history;
  for (int turn = 0; turn < 20'000; ++turn) {
    const Position board = sampler.position();
    const Moves moves = drain(scanned(board), board, history, [&] {
      for (int change = 0; change < 8; ++change) {
        history.update(board.mover(), static_cast<Kind>(Pawn + sampler.below(6)), sampler.below(64),
                       sampler.below(401) - 200);
      }
    });
    CAPTURE(to_fen(board));
    REQUIRE(sorted(moves) == sorted(legal(board)));
  }
}

TEST_CASE("Quiet moves come by the history of their piece and target") {
  const Position board;
  lane::History history;
  history.update(White, Knight, 23, 100);  // h3, which a pawn reaches too
  history.update(White, Pawn, 16, 40);     // a3, which a knight reaches too
  history.update(White, Pawn, 28, -40);    // e4
  history.update(Black, Pawn, 27, 200);
  const Moves moves = drain(scanned(board), board, history, [] {});
  CHECK(moves[0] == Move(6, 23).bits());
  CHECK(moves[1] == Move(8, 16).bits());
  CHECK(moves.back() == Move(12, 28).bits());
}

TEST_CASE("A kind that is under threat moves first, to squares that no pawn guards") {
  const auto [fen, from, count] = GENERATE(table<std::string, Square, int>({
      {"4k3/8/2p5/8/3p4/2N5/7P/4K2R w - - 0 1", 18, 6},  // a pawn on the knight; not b5 or d5
      {"r3k3/8/8/8/8/8/1P6/Q3K2R w - - 0 1", 0, 9},      // a rook on the queen
  }));
  const Position board = parse_fen(fen).position;
  Cursor cursor = scanned(board);
  cursor.keep_captures_of(0);
  lane::History history;
  history.update(White, Rook, 6, 200);
  const Moves moves = drain(cursor, board, history, [] {});
  CAPTURE(fen);
  for (int place = 0; place < count; ++place) {
    CHECK(Move::from_bits(moves[place]).from() == from);
  }
  CHECK(moves[count] == Move(7, 6).bits());
}

TEST_CASE("Quiescence drops a lone capture of a cheaper man who is defended") {
  const auto [fen, left] = GENERATE(table<std::string, std::size_t>({
      {"4k3/8/8/3n4/8/8/8/3RK3 w - - 0 1", 1},
      {"3qk3/8/8/3n4/8/8/8/3RK3 w - - 0 1", 0},
      {"3qk3/8/8/3n4/8/8/6B1/3RK3 w - - 0 1", 2},  // the bishop joins in
      {"3qk3/8/8/3r4/8/8/8/3RK3 w - - 0 1", 1},    // no cheaper
  }));
  const Position board = parse_fen(fen).position;
  Cursor cursor;
  cursor.scan(board, Cursor::Scope::Noisy);
  cursor.drop_lone_captures(board);
  CAPTURE(fen);
  CHECK(drain(cursor, board, {}, [] {}).size() == left);
}

TEST_CASE("A hint is taken only if it is legal, and hides no other move") {
  Sampler sampler(3);
  int taken = 0;
  for (int turn = 0; turn < 40'000; ++turn) {
    const Position board = sampler.position();
    const Move hint = sampler.generate_job(board).hash_move;
    const Moves all = legal(board);
    Cursor cursor = scanned(board);
    const bool took = cursor.take_hint(board, hint, true);
    CAPTURE(to_fen(board), hint.bits());
    REQUIRE(took == (std::ranges::count(all, hint.bits()) == 1));
    const Moves rest = drain(cursor, board, {}, [] {});
    std::set<unsigned> given(rest.begin(), rest.end());
    if (took) {
      given.insert(hint.bits());
      ++taken;
    }
    REQUIRE(Moves(given.begin(), given.end()) == sorted(all));
  }
  CHECK(taken > 5000);
}

TEST_CASE("Checks-only mode proposes every check, and few other moves") {
  Sampler sampler(4);
  std::size_t proposed = 0;
  std::size_t all = 0;
  for (int turn = 0; turn < 20'000; ++turn) {
    const Position board = sampler.position();
    Cursor cursor = scanned(board);
    cursor.keep_checks(board, true);
    const Moves moves = sorted(drain(cursor, board, {}, [] {}));
    CAPTURE(to_fen(board));
    REQUIRE(std::ranges::includes(moves, sorted(legal(board, &FlaggedMove::check))));
    proposed += moves.size();
    all += legal(board).size();
  }
  CHECK(4 * proposed < all);
}

TEST_CASE("The two-ply SEE counts the cheapest taker that is not pinned") {
  const auto [fen, gain] = GENERATE(table<std::string, int>({
      {"4k3/8/8/3p4/8/8/8/3RK3 w - - 0 1", 100},
      {"4k3/8/4p3/3p4/8/8/8/3RK3 w - - 0 1", -400},
      {"4k3/8/4p3/3p4/8/8/6B1/3R1K2 w - - 0 1", -300},
      {"4k3/8/4p3/3p4/8/8/8/3RRK2 w - - 0 1", 100},  // the pawn is pinned
      {"8/8/4k3/3p4/8/8/6B1/3RK3 w - - 0 1", 100},   // a king cannot take what is defended
      {"3qk3/8/8/3p4/8/8/6B1/3RK3 w - - 0 1", 100},
  }));
  const Position board = parse_fen(fen).position;
  const Move capture(3, 35);
  CAPTURE(fen);
  CHECK(lane::two_ply_exchange(board, lane::flagged(board, capture), board.after(capture)) == gain);
}

}  // namespace quadrille::testing
