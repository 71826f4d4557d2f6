// The sizes of the lane's memories. docs/lane.md counts them in block RAMs.
#pragma once

#include <cstdint>

#include "quadrille/deepen.hpp"

namespace quadrille::lane {

using Clock = std::uint64_t;

/// One for each stage of the barrel pipeline.
inline constexpr int kContexts = DeepenJob::kMostContexts;
inline constexpr int kPlies = wire::kMaxSearchPly + 1;
/// Quiet moves that a node remembers, to give each a malus.
inline constexpr int kMalusMoves = 8;
/// Deferred moves that a context holds, for all its plies.
inline constexpr int kDeferredMoves = 64;
/// Entries from the host that wait for the table's write port. More are dropped.
inline constexpr int kWaitingImports = 256;
inline constexpr int kBusyCells = 1024;
/// The first pass to see a write to the table starts this many clocks after the one that made it.
inline constexpr int kWriteDelay = 9;

/// What a board or an experiment may change. The defaults are the design's, with no SDRAM.
struct Shape {
  static constexpr int kLeastTableBits = 6;
  static constexpr int kMostTableBits = 24;
  static constexpr int kMostCheckBits = 13;

  int table_bits = 14;              ///< log2 of the deep ways' entries
  int check_bits = kMostCheckBits;  ///< of the key, that an entry keeps
  int sdram_slots = 0;
  Clock sdram_ready = 0;  ///< when the sweep that follows a reset has ended
};

}  // namespace quadrille::lane
