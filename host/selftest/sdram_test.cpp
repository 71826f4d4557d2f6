#include "selftest/sdram_test.hpp"

#include <fmt/format.h>

#include <bit>
#include <thread>

#include "chess/uci_move.hpp"
#include "protocol/network_image.hpp"
#include "protocol/table_limits.hpp"
#include "quadrille/fen.hpp"
#include "selftest/sampler.hpp"
#include "selftest/search_tests.hpp"

namespace quadrille {
namespace {

/// The card empties its SDRAM after a reset, and until then stores nothing there.
constexpr Seconds kSweepTime(0.7);
/// One move draws at once. The other leads to a node that an entry can cut off.
constexpr std::string_view kTwoMoves = "4k3/8/8/8/8/8/3r4/4K3 w - - 0 1";

/// The first has any slot, and each of the others flips one bit of that slot's number.
std::vector<TableEntry> walking_entries(int mebibytes) {
  Sampler sampler(6);
  const int slot_bits = std::countr_zero(1U * mebibytes * wire::kSdramSlotsAMebibyte);
  std::vector<TableEntry> entries;
  for (int line = 0; line <= slot_bits; ++line) {
    const std::uint64_t flipped = line == 0 ? 0 : std::uint64_t{1} << (64 - line);
    entries.push_back({.key = (0x6b2d'93c5'0000'0000U ^ flipped) | sampler.below(1 << 24),
                       .score = -1 - sampler.below(wire::kMostStoredScore),
                       .depth = 16 + sampler.below(16),
                       .bound = Bound::Exact});
  }
  return entries;
}

/// Entries of an older age give way to these, which are too shallow for the SDRAM. Each round
/// takes one of the three ways.
void evict(Card& card, std::vector<TableEntry> entries) {
  for (const int depth : {wire::kLeastSdramDepth - 1, wire::kLeastSdramDepth - 1, 1}) {
    for (TableEntry& entry : entries) {
      ++entry.key;
      entry.depth = depth;
    }
    plant(card, entries);
  }
}

}  // namespace

void test_sdram(SelftestStage& stage, Card& card, int mebibytes) {
  if (card.modelled_time() == nullptr) {
    std::this_thread::sleep_for(kSweepTime);
  }
  DeepenJob job;
  job.position = parse_fen(kTwoMoves).position;
  job.purpose = Purpose::Shared;
  job.techniques = static_cast<unsigned>(Technique::Table);
  job.weights_id = shipped_network().front().weights_id;
  job.forget = true;
  card.run(job);

  const std::vector<TableEntry> entries = walking_entries(mebibytes);
  for (const TableEntry& entry : entries) {
    plant(card, {entry});  // a burst would overrun the SDRAM's queue
  }
  job.forget = false;
  ++job.age;
  card.run(job);
  evict(card, entries);

  const std::uint64_t child = job.position.after(parse_legal_uci(job.position, "e1f1")).key();
  job.first_depth = job.last_depth = wire::kLeastSdramDepth + 1;
  job.alpha = wire::kMaxTableScore;
  job.beta = job.alpha + 1;
  job.node_limit = 10;
  for (const TableEntry& entry : entries) {
    job.salt = child ^ entry.key;
    card.run(job);
    stage.record(job.nodes == 2 && job.report.score == -entry.score,
                 fmt::format("the entry with key {:016x} did not come back", entry.key));
  }
}

}  // namespace quadrille
