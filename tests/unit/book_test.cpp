#include <map>

#include "chess/uci_move.hpp"
#include "common/text.hpp"
#include "formats/polyglot.hpp"
#include "formats/san.hpp"
#include "quadrille/error.hpp"
#include "quadrille/fen.hpp"
#include "support/catch.hpp"
#include "support/temporary_file.hpp"

namespace quadrille::testing {
namespace {

constexpr std::uint64_t kStartKey = 0x463b96181691fc9c;

std::string entry(std::uint64_t key, const std::string& move, unsigned weight) {
  const std::size_t promotion = move.size() == 5 ? std::string(" nbrq").find(move[4]) : 0;
  const std::uint64_t packed = promotion << 12U | square_at(move[0] - 'a', move[1] - '1') << 6U |
                               square_at(move[2] - 'a', move[3] - '1');
  std::string bytes;
  for (const std::uint64_t half : {key, packed << 48U | std::uint64_t{weight} << 32U}) {
    for (int shift = 56; shift >= 0; shift -= 8) {
      bytes += static_cast<char>(half >> shift);
    }
  }
  return bytes;
}

/// How often each move comes up in 1000 picks.
std::map<std::string, int> picks(const std::string& content, const Position& position = {},
                                 const std::vector<Move>& allowed = {}) {
  const TemporaryFile file(content);
  const Book book(file.path());
  std::mt19937_64 random(1);
  std::map<std::string, int> counts;
  for (int pick = 0; pick < 1000; ++pick) {
    const Move move = book.pick(position, kNoSquare, random, allowed).value_or(Move{});
    ++counts[to_uci(position, move, CastlingStyle::Standard)];
  }
  return counts;
}

}  // namespace

TEST_CASE("Book keys are Polyglot's") {
  using Row = std::tuple<std::string, Square, std::uint64_t>;
  const auto [moves, crossed, key] = GENERATE(values<Row>({
      {"", kNoSquare, kStartKey},
      {"e4", square_at(4, 2), 0x823c9b50fd114196},
      {"e4 d5 e5 f5", square_at(5, 5), 0x22a48b5a8e47ff78},
      {"e4 d5 e5 f5", kNoSquare, 0x22a48b5a8e47ff78},
      {"e4 d5 e5 f5 Ke2", kNoSquare, 0x652a607ca3f242c1},
      {"a4 b5 h4 b4 c4 bxc3 Ra3", kNoSquare, 0x5c3f9b829b279560},
      {"e4 d6 e5 Qd7 h3 Qe6 h4 f5", square_at(5, 5), 0x431854c3f3706789},
  }));
  Position position;
  for (const std::string_view move : split_words(moves)) {
    position.play(parse_san(position, move));
  }
  CHECK(polyglot_key(position, crossed) == key);
}

TEST_CASE("A book move means what it means in its position") {
  using Row = std::tuple<std::string, std::string, std::string>;
  const auto [fen, stored, meant] = GENERATE(values<Row>({
      {"4k3/8/8/8/8/8/8/4K2R w K - 0 1", "e1h1", "e1g1"},
      {"6k1/8/8/8/8/8/K7/4R3 w - - 0 1", "e1h1", "e1h1"},
      {"4k3/P7/8/8/8/8/8/4K3 w - - 0 1", "a7a8n", "a7a8n"},
      {"4k3/8/8/8/8/8/8/4K2R w - - 0 1", "e1h1", "0000"},
  }));
  const Position position = parse_fen(fen).position;
  CHECK(picks(entry(polyglot_key(position, kNoSquare), stored, 1), position)[meant] == 1000);
}

TEST_CASE("Book moves come up by weight, and only if legal and allowed") {
  const std::string book = entry(kStartKey - 1, "a2a3", 9) + entry(kStartKey, "e2e4", 3) +
                           entry(kStartKey, "g2g4", 0) + entry(kStartKey, "e2e5", 9) +
                           entry(kStartKey, "d2d4", 1) + entry(kStartKey + 1, "h2h3", 9);
  auto counts = picks(book);
  CHECK(counts["e2e4"] + counts["d2d4"] == 1000);
  CHECK(std::abs(counts["e2e4"] - 750) < 50);
  CHECK(picks(book, {}, {parse_san({}, "d4")})["d2d4"] == 1000);
  CHECK(picks(book, {}, {parse_san({}, "g4")})["0000"] == 1000);
}

TEST_CASE("A position is found anywhere in a large book") {
  constexpr std::uint64_t kEntries = 100'000;
  const std::uint64_t place = GENERATE_COPY(std::uint64_t{0}, 61'803, kEntries - 1);
  std::string book;
  for (std::uint64_t index = 0; index < kEntries; ++index) {
    book += entry(kStartKey - place + index, index == place ? "c2c4" : "a2a3", 1);
  }
  CHECK(picks(book)["c2c4"] == 1000);
}

TEST_CASE("A file that is no sound book is refused with the cause") {
  const auto refusal = [](const std::string& path) {
    return message_of<InputError>([&] { const Book book(path); });
  };
  const std::string two = entry(2, "e2e4", 1);
  CHECK(mentions(refusal("/no/such/file"), "No such file"));
  CHECK(mentions(refusal("/"), "folder"));
  CHECK(mentions(refusal(TemporaryFile("").path()), "empty"));
  CHECK(mentions(refusal(TemporaryFile("[Event \"Match\"]\n").path()), "text"));
  CHECK(mentions(refusal(TemporaryFile(two + two.substr(0, 9)).path()), "truncated"));
  CHECK(mentions(refusal(TemporaryFile(two + entry(1, "e2e4", 1)).path()), "not sorted"));
  CHECK(mentions(refusal(TemporaryFile(two + std::string(16, '\xff')).path()), "other than moves"));
  CHECK(mentions(refusal(TemporaryFile(std::string(32, '\0')).path()), "no positions"));
}

}  // namespace quadrille::testing
