#include <zlib.h>

#include "cards/open_card.hpp"
#include "emulator/emulator_card.hpp"
#include "endgame/builder.hpp"
#include "endgame/folder.hpp"
#include "endgame/statistics.hpp"
#include "quadrille/error.hpp"
#include "quadrille/fen.hpp"
#include "support/catch.hpp"
#include "support/endgame_rules.hpp"

namespace quadrille::testing {
namespace {

using endgame::Goal;
using endgame::Layout;
using endgame::Material;
using endgame::Table;
using endgame::Tables;

const Table& add_ending(Tables& tables, std::string_view name) {
  return tables.add(endgame::build(Material::parse(name), tables, open_cards({"emulator"}, 1)));
}

Tables three_men() {
  Tables tables;
  for (const std::string_view name : {"KQK", "KRK", "KPK"}) {
    add_ending(tables, name);
  }
  return tables;
}

std::string subending_names(std::string_view name) {
  std::string names;
  for (const Material& subending : Material::parse(name).subendings()) {
    names += subending.name() + ' ';
  }
  return names;
}

/// From the lowest bit of `turn`: flip the files, swap the colours, flip the ranks, transpose.
Position image_of(const Position& position, int turn) {
  const bool swaps = (turn & 2) != 0;
  Setup setup = {.mover = swaps ? !position.mover() : position.mover()};
  for (const Square from : Squares(position.occupied())) {
    Square to = from ^ (7 * (turn & 1)) ^ (swaps ? 56 : 0) ^ (14 * (turn & 4));
    to = turn >= 8 ? square_at(rank_of(to), file_of(to)) : to;
    setup.kinds[to] = position.kind_at(from);
    setup.black |= contains(position.pieces(Black), from) != swaps ? bit(to) : 0;
  }
  return Position(setup);
}

std::string with_checksum(std::string bytes) {
  const std::size_t end = bytes.size() - 4;
  const auto sum = crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), end);
  for (std::size_t place = 0; place < 4; ++place) {
    bytes[end + place] = static_cast<char>(sum >> (8 * place));
  }
  return bytes;
}

}  // namespace

TEST_CASE("An ending has one name, and knows those that it leads to") {
  CHECK(Material::parse("krvkq").name() == "KQKR");
  CHECK(Material::parse("KKNB").name() == "KBNK");
  CHECK(subending_names("KPK") == "KQK KRK ");
  CHECK(subending_names("KBNK").empty());
  CHECK(subending_names("KRKP") == "KPK KQKR KRKR KRKB KRKN KRK ");
  for (const std::string_view name : {"", "KR", "RKK", "KRKK", "KXK", "K K", "KRRKR", "vKK"}) {
    CHECK_THROWS_AS(Material::parse(name), InputError);
  }
}

TEST_CASE("Mirror images share an index") {
  std::mt19937 random(1);
  for (const std::string_view name : {"KK", "KRK", "KPK", "KBBK", "KQKR", "KPPK", "KRKP", "KPKP"}) {
    const Layout layout(Material::parse(name));
    for (int sample = 0; sample < 2000; ++sample) {
      const Position position = any_position(layout, random);
      const endgame::Index index = layout.index(position);
      REQUIRE(layout.position(index) == position);
      // With equal men, each colour has its own half of the table.
      const bool equal_men = name == "KK" || name == "KPKP";
      for (int turn = 0; turn < (layout.material().has_pawns() ? 4 : 16); ++turn) {
        REQUIRE(
            ((equal_men && (turn & 2) != 0) || layout.index(image_of(position, turn)) == index));
      }
    }
  }
}

TEST_CASE("Every three-man distance follows from the position's moves") {
  const Tables tables = three_men();
  for (const std::string_view name : {"KQK", "KRK", "KPK"}) {
    const Layout layout(Material::parse(name));
    for (endgame::Index index = 0; index < layout.size(); ++index) {
      if (layout.is_used(index) && !follows_from_its_moves(tables, layout.position(index))) {
        FAIL(to_fen(layout.position(index)));
      }
    }
  }
}

TEST_CASE("Two bishops mate in 19 moves at most") {
  Tables tables;
  const Table& table = add_ending(tables, "KBBK");
  CHECK(count_results(table, White).mates[White].rbegin()->first == 19);
  std::mt19937 random(2);
  for (int sample = 0; sample < 20'000; ++sample) {
    REQUIRE(follows_from_its_moves(tables, any_position(table.layout(), random)));
  }
}

TEST_CASE("A table allows for en passant") {
  // To save building the twelve four-man subendings, they count as draws here.
  Tables tables = three_men();
  const Table& table = add_ending(tables, "KPKP");
  std::mt19937 random(3);
  int decided_by_it = 0;
  for (int sample = 0; sample < 200'000; ++sample) {
    const Position position = any_position(table.layout(), random);
    REQUIRE(follows_from_its_moves(tables, position));
    for (const FlaggedMove move : legal_moves(position)) {
      if (const Position next = position.after(move.move()); next.en_passant() != kNoSquare) {
        REQUIRE(follows_from_its_moves(tables, next));
        decided_by_it += static_cast<int>(tables.distance(next, Goal::Mate) !=
                                          table.distance(table.layout().index(next), Goal::Mate));
      }
    }
  }
  CHECK(decided_by_it > 100);
}

TEST_CASE("A table's moves are the card's, so one that drops some is found out") {
  class ForgetfulCard final : public Card {
   public:
    [[nodiscard]] const Identity& identity() const override { return real_.identity(); }
    void submit(GenerateJob& job) override {
      real_.submit(job);
      job.found -= job.found > 3 ? 1 : 0;
    }
    void submit(PerftJob& job) override { real_.submit(job); }
    void submit(IdentifyJob& job) override { real_.submit(job); }
    void abort(Job& /*job*/) override {}
    void poll() override {}

   private:
    EmulatorCard real_;
  };
  CHECK_THROWS_AS(
      endgame::build(Material::parse("KRK"), Tables(), CardSet(std::make_unique<ForgetfulCard>())),
      CardError);
}

TEST_CASE("A table with any byte changed, lost or added is refused by name") {
  Tables tables;
  const std::string whole(add_ending(tables, "KQK").bytes());
  const auto refusal = [](const std::string& bytes) {
    return message_of<InputError>([&] { Table(bytes, "mine.qet"); });
  };
  CHECK(refusal(whole).empty());
  CHECK(mentions(refusal(whole + '\n'), "mine.qet is damaged"));
  for (std::size_t at = 0; at < whole.size(); at += at < 100 ? 1 : 97) {
    REQUIRE(mentions(refusal(whole.substr(0, at)), "mine.qet is cut short"));
    std::string spoilt = whole;
    spoilt[at] ^= 0x41;
    REQUIRE(mentions(refusal(spoilt), "mine.qet is"));
    // Nor does a checksum made to fit lead to a read of what is not there.
    const std::string cause = message_of<InputError>([&] {
      const Table table(with_checksum(spoilt), "mine.qet");
      for (endgame::Index index = 0; index < table.layout().size(); index += 101) {
        static_cast<void>(table.distance(index, Goal::Zeroing));
      }
    });
    REQUIRE((cause.empty() || mentions(cause, "mine.qet is")));
  }
}

TEST_CASE("Tables of format 1 still open, and mean the same") {
  const auto stored = endgame::open_tables(QUADRILLE_STORED "/endgames-1");
  const Tables fresh = three_men();
  REQUIRE(stored->size() == 3);
  for (const std::string_view name : {"KQK", "KRK", "KPK"}) {
    const Layout layout(Material::parse(name));
    for (endgame::Index index = 0; index < layout.size(); ++index) {
      for (const Goal goal : {Goal::Mate, Goal::Zeroing}) {
        if (layout.is_used(index) && stored->distance(layout.position(index), goal) !=
                                         fresh.distance(layout.position(index), goal)) {
          FAIL(to_fen(layout.position(index)));
        }
      }
    }
  }

  const auto index_of = [](std::string_view fen) {
    const Position position = parse_fen(fen).position;
    return Layout(*Material::of(position)).index(position);
  };
  // The first pair of kings is a1 and c1, of 462, or of 1,806 with pawns.
  CHECK(index_of("8/8/8/8/8/8/1r5Q/K1k5 b - -") == (462 * 64 + 15) * 64 + 9);
  CHECK(index_of("8/8/8/8/8/7P/1P6/K1k5 b - -") == (1806 * 64 + 9) * 64 + 23);
}

TEST_CASE("A win lasts until the fifty-move rule takes it") {
  const Tables tables = three_men();
  const auto score = [&](const std::string& men, int clock) {
    return tables.score(parse_fen(men + " - - " + std::to_string(clock) + " 90").position);
  };
  const std::string rook = "6k1/8/5K2/8/8/8/8/1R6 w";
  CHECK(score(rook, 97) == mates_at(3));
  CHECK(score(rook, 98) == kDraw);
  CHECK(score("1R5k/8/6K1/8/8/8/8/8 b", 100) == mated_at(0));
  // The pawn's move starts the count again.
  const std::string pawn = "8/8/8/8/7k/8/P7/K7 w";
  CHECK(is_mate(score(pawn, 0)));
  CHECK(score(pawn, 99) == endgame::kWinScore - 1);
  CHECK(score(pawn, 100) == kDraw);
}

}  // namespace quadrille::testing
