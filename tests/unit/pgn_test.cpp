#include "formats/pgn.hpp"

#include <algorithm>

#include "formats/san.hpp"
#include "quadrille/error.hpp"
#include "support/catch.hpp"
#include "support/temporary_file.hpp"

namespace quadrille::testing {
namespace {

using namespace std::string_literals;
using Row = std::pair<std::string, std::string>;

struct Reading {
  std::vector<PgnGame> games;
  std::string warnings;
};

Reading read(const std::string& content) {
  const TemporaryFile file(content);
  Reading reading;
  LineReader text({file.path()});
  read_pgn(
      text, CastlingLetters::Guarded,
      [&](const std::string& warning) { reading.warnings += warning.substr(file.path().size()); },
      [&](PgnGame& game) { reading.games.push_back(game); }, refuse_game);
  return reading;
}

/// Of every game, as written again, on one line.
std::string movetext(const std::string& content) {
  std::string all;
  for (const PgnGame& game : read(content).games) {
    const std::string text = to_pgn(game);
    const std::size_t start = text.find("\n\n") + 2;
    append_comment(all, text.substr(start, text.size() - start - 2));
  }
  std::ranges::replace(all, '\n', ' ');
  return all;
}

std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  while (times-- > 0) {
    all += text;
  }
  return all;
}

std::string nested(int depth) {
  return "1. e4" + repeated(" (1. d4", depth) + repeated(")", depth);
}

}  // namespace

TEST_CASE("Loose PGN is one game, read right") {
  const Reading reading = read(
      "\xef\xbb\xbf% note\r\n[Event \"Open\"]\r\n\r\n[White  \"R\xe9ti\" ]\r\n\0\r\n"s
      "{Start} 1.e4\te5  2. Nf3!? $14 Nf6 (2...Nc6 {main\r\nline} 3.Bb5 (3.Bc4) -- 4.Bxc6)\r\n"
      "3 Bc4 Bc5 ; quiet\r\n4.0-0 4....0-0 1/2-1/2");
  REQUIRE(reading.games.size() == 1);
  CHECK(reading.warnings.empty());
  CHECK(reading.games[0].line == 2);
  CHECK(to_pgn(reading.games[0]) ==
        "[Event \"Open\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"?\"]\n"
        "[White \"R\xe9ti\"]\n[Black \"?\"]\n[Result \"1/2-1/2\"]\n\n"
        "{Start} 1. e4 e5 2. Nf3 $5 $14 Nf6 (2... Nc6 {main line} 3. Bb5 (3. Bc4)\n"
        "3... -- 4. Bxc6) 3. Bc4 Bc5 {quiet} 4. O-O O-O 1/2-1/2\n\n");
}

TEST_CASE("Games are told apart, and nothing in them is lost") {
  const auto [content, expected] = GENERATE(values<Row>({
      {"[A \"1\"] 1. e4 1-0 [A \"2\"] 1. d4 0-1", "1. e4 1-0 1. d4 0-1"},
      {"[Result \"1-0\"]\n1. e4\n[Result \"0-1\"]\n1. d4", "1. e4 1-0 1. d4 0-1"},
      {"1. e4 e5\n1. d4 d5\n", "1. e4 e5 * 1. d4 d5 *"},
      {"[White \"a\"]\n\n[White \"b\"]\n1. d4 *", "* 1. d4 *"},
      {"[Event \"a\"]\n[Event_ \"b\"]\n1. d4 *", "1. d4 *"},
      {"e4 e5 Nf3*", "1. e4 e5 2. Nf3 *"},
      {"1. e4 1-0 {resigns}\n\n{next}\n[A \"1\"] 1. d4 *\n\n{last}",
       "1. e4 {resigns} 1-0 {next} 1. d4 {last} *"},
      {"1. e4 ({or} 1. d4 1-0) {then} e5 ({why})",
       "1. e4 ({or} 1. d4 {1-0}) {then} 1... e5 {why} *"},
      {"1. e4 a6 2. e5 1…d5 3. exd6 e.p. ± ½–½", "1. e4 a6 2. e5 d5 3. exd6 $16 1/2-1/2"},
      {"1. e4 {a ; b ( [c]} ; d } e\n", "1. e4 {a ; b ( [c] d ) e} *"},
      {"[FEN \"4k3/8/8/8/8/8/8/4K2R b K -\"] 1... Kd7 2. O-O", "1... Kd7 2. O-O *"},
  }));
  CHECK(movetext(content) == expected);
}

TEST_CASE("Tags are read with or without their escapes") {
  const auto [line, value] = GENERATE(values<Row>({
      {R"([Site "a \"b\" \\ c]"])", R"(a "b" \ c])"},
      {R"([Site "The "Big" One"])", R"(The "Big" One)"},
      {R"([Site "C:\games\"])", R"(C:\games\)"},
      {"[site “Bonn”]", "Bonn"},
  }));
  const PgnGame game = read(line + "\n*").games.at(0);
  CHECK(game.tag("Site") == value);
  CHECK(read(to_pgn(game)).games.at(0).tag("Site") == value);
}

TEST_CASE("What is skipped or doubtful gets a warning") {
  const auto [content, warning] = GENERATE(values<Row>({
      {"1997 games\n-----\n\n1. e4 *", ":1: text outside a game"},
      {"[Result \"1-0\"]\n1. e4 0-1", ":2: the moves end in 0-1"},
      {"\n[FEN \"4k3/8/8/8/8/8/8/4K3 w K -\"] *", ":2: castling right K is dropped"},
  }));
  const Reading reading = read(content);
  CHECK(reading.games.size() == 1);
  CHECK(reading.warnings.starts_with(warning));
}

TEST_CASE("A bad game is refused with its line and cause") {
  const auto [content, cause] = GENERATE(values<Row>({
      {"1. e4 e5\n2. Ke3", ":4: illegal move 'Ke3'"},
      {"1. e4 Sf6", ":3: unreadable move 'Sf6'"},
      {"1. e4 f6 2. Qh5+ --", ":3: a null move leaves"},
      {"1. e4 f6 2. Qh5+ g6 (2... --)", ":3: a null move leaves"},
      {"1. e4 {open\n\n", ":3: a comment is not closed"},
      {"1. e4 {open\n[Event \"b\"]\n1. d4 {shut} *", ":3: a comment is not closed"},
      {"1. e4 (1. d4\n*\n[Event \"b\"]", ":3: a variation is not closed"},
      {"1. e4 )", ":3: ')' closes no"},
      {"(1. e4)", ":3: a variation has no move"},
      {"1. e4 $256", ":3: bad NAG"},
      {"1. e4 1-0\n2. Nf3", ":4: move 2 is outside"},
      {"[White \"open", ":3: bad tag"},
      {"[FEN \"8/8 w - -\"]\n*", ":3: bad FEN"},
      {"[Variant \"Atomic\"]\n*", ":3: the variant 'Atomic'"},
      {"*\n" + repeated("prose\n", 10'001), ":10004: more than 10000 lines"},
      {nested(kDeepestVariation + 1), ":3: variations are nested more than 128"},
      {std::string(kLongestPgnLine + 1, ' '), ":3: the line is longer"},
      {"{" + repeated(std::string(1023, 'a') + '\n', kLargestPgnGame / 1024), "game is longer"},
  }));
  const std::string file = "[Event \"a\"]\r\n\r\n" + content;
  const std::string message = message_of<InputError>([&] { read(file); });
  CAPTURE(message, cause);
  CHECK(mentions(message, cause));
}

TEST_CASE("PGN limits apply to each game, and an empty file is refused") {
  CHECK(movetext(nested(kDeepestVariation)) == nested(kDeepestVariation) + " *");
  const std::string large = "[Event \"a\"] {" + std::string(kLongestPgnLine - 20, 'a') + "} *\n";
  CHECK(read(repeated(large, 5)).games.size() == 5);
  CHECK(mentions(message_of<InputError>([] { read("; nothing\n"); }), "holds no games"));
}

TEST_CASE("Text in tags and comments cannot become PGN") {
  const PgnGame game{.tags = {{"White", "a\"]\n[Black \"b"}},
                     .moves = {{.move = parse_san({}, "e4"),
                                .comment = "} 1-0\n" + repeated("[Event \"x\"] %a ", 40)}}};
  const std::string text = to_pgn(game);
  CHECK(!mentions(text, "\n%"));
  const Reading reading = read(text);
  REQUIRE(reading.games.size() == 1);
  CHECK(reading.games[0].result == "*");
  CHECK(reading.games[0].tag("Black") == "?");
  CHECK(to_pgn(reading.games[0]) == text);
}

TEST_CASE("An unfinished game is not written with a tag that reads as a result") {
  for (const std::string stated : {"\x01"
                                   "1-0",
                                   "0-1 ", "+/-"}) {
    const PgnGame again = read(to_pgn({.tags = {{"Result", stated}}})).games.at(0);
    CHECK(again.result == "*");
    CHECK(again.tag("Result") == (stated == "+/-" ? stated : "*"));
  }
}

TEST_CASE("Of several FEN tags, the last counts and is the only one written") {
  const std::string last = "4k3/8/8/8/8/8/8/R3K3 w - - 0 1";
  const Reading reading = read("[SetUp \"0\"]\n[FEN \"a\"]\n[fen \"b\"]\n[SetUp \"0\"]\n[FEN \"" +
                               last + "\"]\n\n1. Ra2 *");
  CHECK_THAT(reading.warnings, Catch::Contains(":5: this FEN tag replaces 'b'"));
  CHECK_THAT(to_pgn(reading.games.at(0)),
             Catch::Contains("[Result \"*\"]\n[FEN \"" + last + "\"]\n[SetUp \"1\"]\n\n1. Ra2 *"));
}

TEST_CASE("A Chess960 game carries its variant and position") {
  const Position start = parse_fen("4k3/8/8/8/8/8/8/1R3K1R w HB - 0 9").position;
  const Reading reading =
      read(to_pgn({.start = start, .moves = {{.move = parse_san(start, "O-O-O")}}}));
  const PgnGame& game = reading.games.at(0);
  CHECK(reading.warnings.empty());
  CHECK(game.tag("Variant") == "Chess960");
  CHECK(game.tag("SetUp") == "1");
  CHECK(game.start == start);
  CHECK(game.moves.at(0).move == Move(5, 1));
}

}  // namespace quadrille::testing
