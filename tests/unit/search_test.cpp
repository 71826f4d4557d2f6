#include "chess/move_generator.hpp"
#include "chess/uci_move.hpp"
#include "common/text.hpp"
#include "emulator/emulator_card.hpp"
#include "engine/bench.hpp"
#include "engine/engine.hpp"
#include "quadrille/fen.hpp"
#include "search/searcher.hpp"
#include "search/time_manager.hpp"
#include "selftest/sampler.hpp"
#include "support/cards.hpp"
#include "support/catch.hpp"

namespace quadrille::testing {
namespace {

Game game_of(std::string_view fen, std::string_view moves = "") {
  Game game(parse_fen(fen).position);
  for (const std::string_view move : split_words(moves)) {
    game.play(parse_legal_uci(game.position(), move));
  }
  return game;
}

SearchResult search(const Game& game, const Limits& limits, const std::string& card = "emulator") {
  Engine engine;
  engine.set_offload({.mode = Offload::Mode::Off});
  SearchControl control(limits);
  return engine.search(open_cards({card}, 1), game, control);
}

std::vector<std::string> line_of(const Game& game, const SearchResult& result) {
  return to_uci(game.position(), result.line, CastlingStyle::Standard);
}

}  // namespace

TEST_CASE("The table keeps mate scores relative to their node") {
  TranspositionTable table(1);
  table.store(42, 5, {Move(1, 2), mates_at(8), 3, Bound::Exact});
  CHECK(table.probe(42, 1).value().score == mates_at(4));
  CHECK(table.probe(42, 1).value().move == Move(1, 2));
  CHECK_FALSE(table.probe(43, 1));
  table.clear();
  CHECK_FALSE(table.probe(42, 1));
}

TEST_CASE("A mate comes with its distance and its whole line") {
  const Game game = game_of("r1b1kb1r/pppp1ppp/5q2/4n3/3KP3/2N3PN/PPP4P/R1BQ1B1R b kq - 0 1");
  const SearchResult result = search(game, {.depth = 10});
  CHECK(mate_in_moves(result.score) == 3);
  CHECK(line_of(game, result) == std::vector<std::string>{"f8c5", "d4c5", "f6b6", "c5d5", "b6d6"});
}

TEST_CASE("The null move does not hide a mate by zugzwang") {
  CHECK(mate_in_moves(search(game_of("kbK5/pp6/1P6/8/8/8/8/R7 w - -"), {.depth = 26}).score) == 2);
}

TEST_CASE("With no time left, the emulator still looks before it moves") {
  const Game game = game_of(kStartFen, "e2e4 e7e5 d1h5 b8c6");
  const SearchResult result = search(game, {.clock = ChessClock()});
  CHECK(result.depth >= 1);
  CHECK(line_of(game, result).front() != "h5e5");
}

TEST_CASE("Sudden death lasts a long game, when every move pays the overhead") {
  const auto [seconds, overhead] = GENERATE(table<int, int>({{60, 100}, {10, 10}}));
  Seconds left(seconds);
  for (int move = 0; move < 100; ++move) {
    const ChessClock clock = {.left = std::chrono::duration_cast<Milliseconds>(left)};
    left -= plan_move_time(clock, Milliseconds(overhead)).soft_limit + Milliseconds(overhead);
  }
  CHECK(left > Seconds(0));
}

TEST_CASE("A stopped search gives its variations from one iteration, best first") {
  const SearchResult result =
      search(Game(), {.nodes = GENERATE(range(1000, 9000, 500)), .variations = 3});
  REQUIRE(result.runners_up.size() == 2);
  CHECK(result.depth == result.runners_up[1].depth);
  CHECK((result.score >= result.runners_up[0].score &&
         result.runners_up[0].score >= result.runners_up[1].score));
}

TEST_CASE("A finished game has a score and no move") {
  const SearchResult mated = search(game_of("1R5k/8/6K1/8/8/8/8/8 b - - 0 1"), {});
  const SearchResult stalemated = search(game_of("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1"), {});
  CHECK(mate_in_moves(mated.score) == 0);
  CHECK(stalemated.score == kDraw);
  CHECK((mated.line.empty() && stalemated.line.empty()));
}

TEST_CASE("The losing side takes a threefold repetition, and the line ends there") {
  const std::string_view fen = "1n4k1/8/8/8/8/8/Q7/6K1 b - - 0 1";
  const Game game = game_of(fen, "g8h8 g1h1 h8g7 h1g1 g7h8 g1h1 h8g7 h1g1");
  const SearchResult result = search(game, {.depth = 5});
  CHECK(result.score == kDraw);
  CHECK(line_of(game, result) == std::vector<std::string>{"g7h8"});
  EmulatorCard card;
  const Game twofold = game_of(fen, "g8h8 g1h1 h8g7 h1g1");
  CHECK(Engine({plain_weights()}).search(card, twofold, {.depth = 3}).score < -300);
}

TEST_CASE("An en passant square that cannot be used hides no repetition") {
  const Game game =
      game_of("4k3/5p2/8/1K2P2r/8/8/8/8 b - - 0 1", "f7f5 b5a5 e8d8 a5b5 d8e8 b5a5 e8d8 a5b5");
  const SearchResult result = search(game, {.depth = 4, .root_moves = {Move(59, 60)}});
  CHECK(result.score == kDraw);
  CHECK(result.line.size() == 1);
}

TEST_CASE("The hundredth quiet ply draws, unless it mates") {
  CHECK(search(game_of("7k/8/8/8/8/8/8/KR6 w - - 99 90"), {.depth = 4}).score == kDraw);
  CHECK(mate_in_moves(search(game_of("7k/8/6K1/8/8/8/8/1R6 w - - 99 90"), {.depth = 4}).score) ==
        1);
}

TEST_CASE("A node limit is kept, and still gives a move") {
  const std::uint64_t limit = GENERATE(1, 2, 100, range(700, 800), range(9000, 9100));
  const SearchResult result = search(Game(), {.nodes = limit});
  CHECK(result.nodes == limit);
  CHECK_FALSE(result.line.empty());
}

TEST_CASE("Every card gives the same search, node for node") {
  const Game game = game_of(kBenchPositions[GENERATE(0, 6, 7, 8, 10)]);
  const SearchResult expected = search(game, {.depth = 7});
  const SearchResult result = search(game, {.depth = 7}, card_names().back());
  CHECK(result.line == expected.line);
  CHECK(result.score == expected.score);
  CHECK(result.nodes == expected.nodes);
  CHECK(result.jobs == expected.jobs);
}

TEST_CASE("The least advantage outranks the best draw, and a draw is reported as 0") {
  // The fifty-move rule leaves White a queen up. After a3, the tempo all but cancels her.
  Weights weights;
  weights.squares[Queen - Pawn].fill({1000, 1000});
  EmulatorCard card;
  const Game game = game_of("7k/8/8/8/8/8/P7/K5Q1 w - - 99 90");
  const Move draw = parse_legal_uci(game.position(), "g1g2");
  const Move other = parse_legal_uci(game.position(), "a2a3");
  const auto result_with = [&](int tempo) {
    weights.tempo = static_cast<std::int16_t>(tempo);
    Engine engine({weights}, 1);
    engine.set_features({Feature::DrawDifferentiation});
    return engine.search(card, game, {.depth = 1, .root_moves = {draw, other}});
  };
  CHECK((result_with(999).best_move() == other && result_with(999).score == 1));
  CHECK((result_with(1001).best_move() == draw && result_with(1001).score == kDraw));
}

TEST_CASE("A stopped search does not wait for hardware that has gone quiet") {
  class QuietCard final : public Card {
   public:
    [[nodiscard]] const Identity& identity() const override { return identity_; }
    void submit(GenerateJob& job) override { job.done = false; }
    void submit(PerftJob& job) override { job.done = false; }
    void submit(IdentifyJob& job) override { job.done = false; }
    void abort(Job& /*job*/) override {}
    void abandon(Job& job) override { job = {.done = true, .status = Status::Aborted}; }
    void poll() override {}
    [[nodiscard]] std::optional<Seconds> answer_time() const override { return Milliseconds(5); }

   private:
    Identity identity_;
  };
  SearchControl control({.movetime = Milliseconds(1)});
  CHECK_THROWS_AS(Engine().search(CardSet(std::make_unique<QuietCard>()), Game(), control),
                  LateAnswer);
}

}  // namespace quadrille::testing
