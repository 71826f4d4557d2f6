// The parts of the search that order and leave out moves, each against a plain statement of it.
#include <algorithm>

#include "emulator/emulator_card.hpp"
#include "engine/engine.hpp"
#include "match/random.hpp"
#include "quadrille/error.hpp"
#include "quadrille/fen.hpp"
#include "search/correction_history.hpp"
#include "search/move_picker.hpp"
#include "search/stack.hpp"
#include "selftest/sampler.hpp"
#include "support/catch.hpp"

namespace quadrille::testing {
namespace {

/// What `side` gains by going on with the exchange, if that pays.
int best_recapture(const Position& position, Color side, Square to, Kind exposed,
                   Bitboard occupied) {
  const Bitboard takers = position.attackers(side, to, occupied) & occupied;
  for (const Kind kind : kKinds) {
    if (const Bitboard cheapest = takers & position.pieces(kind); cheapest != 0) {
      constexpr int kKingValue = 10'000;
      return exposed == King ? kKingValue
                             : std::max(0, kSeeValue[exposed] -
                                               best_recapture(position, !side, to, kind,
                                                              occupied ^ bit(lowest(cheapest))));
    }
  }
  return 0;
}

/// By trying every move.
bool mates_within(const Position& position, int moves) {
  return std::ranges::any_of(legal_moves(position), [&](FlaggedMove move) {
    if (moves == 1 && !move.check()) {
      return false;
    }
    const Position next = position.after(move.move());
    const std::vector<FlaggedMove> replies = legal_moves(next);
    return replies.empty() ? move.check()
                           : moves > 1 && std::ranges::all_of(replies, [&](FlaggedMove reply) {
                               return mates_within(next.after(reply.move()), moves - 1);
                             });
  });
}

std::vector<Move> sorted(std::vector<Move> moves) {
  std::ranges::sort(moves, {}, &Move::bits);
  return moves;
}

}  // namespace

TEST_CASE("An exchange is worth what playing it out gives") {
  Sampler sampler(2);
  int losing = 0;
  for (int round = 0; round < 1000; ++round) {
    const Position position = sampler.position();
    for (const FlaggedMove move : legal_moves(position)) {
      if (move.castle() || move.move().promotion() != NoKind) {
        continue;
      }
      const Square from = move.move().from();
      const Square to = move.move().to();
      const Bitboard gone =
          bit(from) | (move.en_passant() ? bit(to - forward(position.mover())) : 0);
      const int value = kSeeValue[victim_of(position, move)] -
                        best_recapture(position, !position.mover(), to, position.kind_at(from),
                                       position.occupied() ^ gone);
      INFO(to_fen(position) << ' ' << square_name(from) << square_name(to));
      REQUIRE((see_ge(position, move, value) && !see_ge(position, move, value + 1)));
      losing += value < 0 ? 1 : 0;
    }
  }
  CHECK(losing > 1000);
}

TEST_CASE(
    "The picker gives each move once, whatever the hints, and drops only quiet ones that give no "
    "check") {
  Sampler sampler(3);
  Random random = random_stream(3, 0);
  EmulatorCard card;
  SearchControl control({});
  const auto history = std::make_unique<QuietHistory>();
  std::vector<Position> positions = {
      parse_fen("R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1").position};
  std::generate_n(std::back_inserter(positions), 2000, [&] { return sampler.position(); });

  CardChannel channel(card, control);
  for (const Position& position : positions) {
    GenerateJob job = sampler.generate_job(position);
    const MovePicker::Hints hints = {job.hash_move, job.killers, {}, true};
    std::uint64_t jobs = 0;
    const Threats threats(position);
    MovePicker picker({channel, position, job, jobs}, position, threats, *history, hints);
    const std::size_t drop_after = &position == positions.data() ? 999 : random() % 40;
    std::vector<Move> given;
    std::vector<Move> expected;
    for (const FlaggedMove* move = nullptr; (move = picker.next()) != nullptr;) {
      history->update(position, {}, Move(move->move().from(), move->move().to()),
                      static_cast<int>(random() % 4001) - 2000);
      given.push_back(move->move());
      if (given.size() > drop_after) {
        picker.skip_quiets_but_checks();
      }
    }
    const auto early = std::span(given).first(std::min(given.size(), drop_after + 1));
    for (const FlaggedMove move : legal_moves(position)) {
      if (move.noisy() || move.check() || given.size() <= drop_after ||
          std::ranges::count(early, move.move()) != 0) {
        expected.push_back(move.move());
      }
    }
    INFO(to_fen(position));
    CHECK(sorted(given) == sorted(expected));
  }
}

TEST_CASE("A mate that the search claims is real, and a mate search misses none") {
  Sampler sampler(4);
  EmulatorCard card;
  Engine engine(shipped_weights(), 1);
  int claimed = 0;
  for (int round = 0; round < 1500; ++round) {
    const Position position = sampler.position();
    if (position.halfmove_clock() > 90) {
      continue;
    }
    INFO(to_fen(position));
    const SearchResult result = engine.search(card, Game(position), {.nodes = 5000});
    if (const auto moves = mate_in_moves(result.score)) {
      Position end = position;
      std::ranges::for_each(result.line, [&](Move move) { end.play(move); });
      REQUIRE((legal_moves(end).empty() && end.checkers() != 0));
      REQUIRE(std::ssize(result.line) == kMate - std::abs(result.score));
      REQUIRE((*moves < 1 || *moves > 3 || mates_within(position, *moves)));
      claimed += *moves == 2 || *moves == 3 ? 1 : 0;
    }
    const Score found = engine.search(card, Game(position), {.mate = 2}).score;
    REQUIRE((found >= mates_at(3)) == mates_within(position, 2));
  }
  CHECK(claimed > 20);
}

TEST_CASE("A mate search finds a quiet mate at its last depth") {
  const Game game(
      parse_fen(GENERATE("1k6/5Q2/8/8/4K3/8/8/8 w - -", "k7/8/8/1R2K3/2N5/8/8/8 w - -")).position);
  EmulatorCard card;
  CHECK(mate_in_moves(Engine().search(card, game, {.mate = 3}).score) == 3);
}

TEST_CASE("No repetition reaches across a null move") {
  const Evaluator evaluator(shipped_weights());
  SearchStack stack(Game(), evaluator);
  const auto play = [&](int ply, Square from, Square to) {
    stack.make_move(ply, {Move(from, to), 0});
  };
  play(0, 6, 21);
  play(1, 62, 45);
  play(2, 21, 6);
  play(3, 45, 62);
  play(4, 6, 21);
  CHECK(stack.is_repetition(5));
  stack.make_null_move(1);
  play(2, 21, 6);
  stack.make_null_move(3);
  play(4, 6, 21);
  CHECK(stack[5].board.key() == stack[1].board.key());
  CHECK_FALSE(stack.is_repetition(5));
}

TEST_CASE("Each of several variations has the score of its move alone") {
  const Game game(
      parse_fen("r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq -").position);
  EmulatorCard card;
  Engine engine;
  engine.set_features({Feature::Pvs, Feature::History});
  const SearchResult all = engine.search(card, game, {.depth = 3, .variations = 200});
  REQUIRE(all.runners_up.size() == 26);
  Score previous = all.score;
  for (const Variation& variation : all.runners_up) {
    engine.new_game();
    CHECK(engine.search(card, game, {.depth = 3, .root_moves = {variation.best_move()}}).score ==
          variation.score);
    CHECK(variation.score <= std::exchange(previous, variation.score));
  }
}

TEST_CASE("A board full of queens comes to rest") {
  const Game game(parse_fen("qqqqkqqq/qq6/8/8/8/8/QQ6/QQQQKQQQ w - -").position);
  EmulatorCard card;
  CHECK(Engine().search(card, game, {.depth = 2, .nodes = 1'000'000}).nodes < 1'000'000);
}

TEST_CASE("Every feature changes the search") {
  EmulatorCard card;
  Engine engine;
  const Game ending(parse_fen("6k1/5pp1/7p/3q4/8/4Q2P/5PP1/6K1 w - -").position);
  const auto nodes = [&] {
    return std::array{engine.search(card, Game(), {.depth = 11}).nodes,
                      engine.search(card, ending, {.depth = 11}).nodes};
  };
  const auto with_all = nodes();
  for (const std::string_view name : kFeatureNames) {
    INFO(name);
    engine.set_features(Features::all().without(Features::parse(name)));
    CHECK(nodes() != with_all);
  }
  CHECK_THROWS_AS(Features::parse("history, magic"), InputError);
}

TEST_CASE("Move scores give the best first, and ties in their order") {
  MoveScores list;
  for (const int score : {-5, 7, 0, 7, -40'000, 0, 1, 2, 3, 140'000}) {
    list.add(score);
  }
  list.close();
  std::vector<int> order = {list.take_best()};
  list.keep_only([](int index) { return index != 7; });
  while (!list.exhausted()) {
    order.push_back(list.take_best());
  }
  CHECK(order == std::vector{9, 1, 3, 8, 6, 2, 5, 0, 4});
}

TEST_CASE("A correction learns a steady error, for that mover alone") {
  const auto correction = std::make_unique<CorrectionHistory>();
  Position position;
  for (int lesson = 0; lesson < 200; ++lesson) {
    correction->update(position, {}, 4, 50 - correction->of(position, {}));
  }
  CHECK(correction->of(position, {}) == 50);
  position.pass();
  CHECK(correction->of(position, {}) == 0);
}

TEST_CASE("A null move changes the mover, forgets en passant and counts towards fifty moves") {
  Position position = parse_fen("4k3/8/8/4Pp2/8/8/8/4K3 w - f6 0 9").position;
  position.pass();
  CHECK(position == parse_fen("4k3/8/8/4Pp2/8/8/8/4K3 b - - 1 9").position);
}

}  // namespace quadrille::testing
