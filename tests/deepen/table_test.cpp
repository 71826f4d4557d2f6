// What the lane's table keeps, and when.
#include "lane/table.hpp"

#include "support/catch.hpp"

namespace quadrille::testing {
namespace {

using lane::Table;
constexpr int kShared = Table::kNoSlice;

/// All of these have the same index in each way.
constexpr std::uint64_t rival(std::uint64_t number) { return 0x1234567800000000 | number; }

const lane::Entry& found(const Table& table, std::uint64_t key) {
  const Table::Found both = table.probe(key, kShared);
  return *both[both[0]->bound != Bound::None ? 0 : 1];
}

bool holds(const Table& table, std::uint64_t key) { return found(table, key).bound != Bound::None; }

Table::Way put(Table& table, const TableEntry& entry, int luck = 0) {
  const Table::Way way = table.way_for(entry.key, kShared, entry.depth, luck);
  table.store(entry, way, kShared);
  for (int clock = 0; clock < lane::kWriteDelay; ++clock) {
    table.tick(0);
  }
  return way;
}

TableEntry searched(std::uint64_t key, int depth) { return {key, {}, 0, depth, Bound::Exact}; }

}  // namespace

TEST_CASE("The deep ways keep the two deepest, until a new age or a lucky rival") {
  Table table({});
  put(table, searched(rival(1), 9));
  put(table, searched(rival(2), 6));
  CHECK(put(table, searched(rival(3), 4), 1) == Table::Recent);
  CHECK(put(table, searched(rival(4), 5)) == Table::Recent);
  CHECK((holds(table, rival(1)) && holds(table, rival(2)) && holds(table, rival(4))));
  CHECK_FALSE(holds(table, rival(3)));

  put(table, searched(rival(5), 4), 2);
  CHECK((holds(table, rival(1)) && holds(table, rival(5)) && !holds(table, rival(2))));

  table.next_age();
  CHECK(holds(table, rival(1)));
  CHECK(put(table, searched(rival(6), 1)) != Table::Recent);
}

TEST_CASE("A position's entry gives way to one as deep, and luck does not help a shallower one") {
  Table table({});
  const Table::Way way = put(table, searched(rival(1), 6));
  CHECK(put(table, searched(rival(1), 5), 9) == Table::Recent);
  CHECK(found(table, rival(1)).depth == 6);
  CHECK(put(table, searched(rival(1), 7)) == way);
  CHECK(found(table, rival(1)).depth == 7);
}

TEST_CASE("An entry has 12 bits of score and no promotion") {
  Table table({});
  put(table, {rival(1), Move(48, 56, Knight), 2048, 3, Bound::Exact});
  const lane::Entry high = found(table, rival(1));
  CHECK((high.score == 2047 && high.bound == Bound::Lower && high.move == Move(48, 56)));
}

TEST_CASE("A bound that does not fit leaves its move, in any way, and blocks nothing") {
  Table table({});
  for (const std::uint64_t number : {1, 2}) {
    const Table::Way way = put(table, {rival(number), Move(8, 16), -2048, 9, Bound::Lower});
    const lane::Entry left = *table.probe(rival(number), kShared)[0];
    CHECK((left.bound == Bound::None && left.move == Move(8, 16)));
    CHECK(put(table, searched(rival(number), 1)) == way);
  }
}

TEST_CASE("A write shows nine clocks later, and the host's waits for a pass with free ports") {
  Table table({});
  table.store(searched(rival(1), 1), Table::Recent, kShared);
  for (int clock = 1; clock <= 20; ++clock) {
    table.tick(0);
    CHECK(holds(table, rival(1)) == (clock >= lane::kWriteDelay));
    table.take_port();
    if (clock == 2) {
      ExchangeJob exchange;
      exchange.to_card = {searched(rival(2), 1)};
      table.exchange(exchange);
    }
  }
  for (int clock = 1; clock <= lane::kWriteDelay + 1; ++clock) {
    CHECK_FALSE(holds(table, rival(2)));
    table.tick(0);
  }
  CHECK(holds(table, rival(2)));
}

}  // namespace quadrille::testing
