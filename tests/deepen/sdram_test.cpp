// What the table's second level keeps, and what its accesses cost.
#include "lane/sdram.hpp"

#include "deepen/lane_run.hpp"
#include "support/catch.hpp"

namespace quadrille::testing {
namespace {

using lane::Sdram;
constexpr int kSlots = wire::kSdramSlotsAMebibyte;
constexpr std::uint64_t kKey = 0x1234567800000abc;

TableEntry deep(std::uint64_t key, int depth) { return {key, Move(8, 16), 7, depth, Bound::Lower}; }

}  // namespace

TEST_CASE("The SDRAM keeps the latest deep entry of a slot, until it is cleared") {
  Sdram sdram({.sdram_slots = kSlots});
  lane::Clock now = 0;
  const auto depth_of = [&](std::uint64_t key) {
    return sdram.read(key, 9, now += 40).value().entry.depth;
  };
  sdram.write(deep(kKey, 12), now);
  sdram.write(deep(kKey, wire::kLeastSdramDepth - 1), now);
  CHECK(depth_of(kKey) == 12);
  CHECK(depth_of(kKey + 1) == 0);
  sdram.write(deep(kKey + 1, 5), now);
  CHECK(depth_of(kKey) == 0);
  CHECK(depth_of(kKey + 1) == 5);
  sdram.clear();
  CHECK(depth_of(kKey + 1) == 0);
  CHECK_FALSE(sdram.read(kKey, wire::kLeastSdramDepth - 1, now + 40));
  CHECK_FALSE(Sdram({}).read(kKey, 9, 0));
  CHECK_FALSE(Sdram({.sdram_slots = kSlots, .sdram_ready = 1}).read(kKey, 9, 0));
}

TEST_CASE("Accesses wait for each other and for a refresh, and a shallow one is refused first") {
  Sdram sdram({.sdram_slots = kSlots});
  const auto due = [&](lane::Clock now) { return sdram.read(kKey, 20, now).value().due - now; };
  const lane::Clock alone = due(0);
  CHECK(alone <= lane::kContexts);
  CHECK(due(0) == alone + 8);
  sdram.write(deep(kKey, 20), 0);
  CHECK_FALSE(sdram.read(kKey, wire::kLeastSdramDepth, 0));
  CHECK(due(0) == alone + 8 + 8 + 9);
  CHECK(due(200) == alone);
  CHECK(due(484) == alone + 5);

  // However many ask, the rate is the chip's, and the queue of 16 never overflows.
  int served = 0;
  for (lane::Clock now = 1000; now < 11'000; ++now) {
    if (const auto fetch = sdram.read(kKey, 31, now)) {
      ++served;
      REQUIRE(fetch->due - now < alone + 16 * 8);
    }
  }
  CHECK((served > 1230 && served < 1260));
}

TEST_CASE("A shared job finds in the SDRAM what a tiny table has lost; an isolated job does not") {
  const auto passes_again = [](int slots, Purpose purpose) {
    LoadedLane lane({.table_bits = 6, .sdram_slots = slots});
    DeepenJob job = deepen_job(Position(), 11, purpose);
    job.contexts = 1;
    lane.run(job);
    const std::uint64_t first = lane.passes();
    job.first_depth = job.last_depth;
    lane.run(job);
    return lane.passes() - first;
  };
  CHECK(2 * passes_again(kSlots, Purpose::Shared) < passes_again(0, Purpose::Shared));
  CHECK(passes_again(kSlots, Purpose::Isolated) == passes_again(0, Purpose::Isolated));
}

}  // namespace quadrille::testing
