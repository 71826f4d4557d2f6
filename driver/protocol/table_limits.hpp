// What a card's transposition table keeps, in block RAM and in SDRAM.
#pragma once

namespace quadrille::wire {

/// A score has 12 bits. One beyond them becomes a bound, or leaves only its move.
inline constexpr int kMostStoredScore = 2047;
/// Shallower nodes are too many for the SDRAM's rate.
inline constexpr int kLeastSdramDepth = 4;
inline constexpr int kSdramSlotsAMebibyte = (1 << 20) / 8;

}  // namespace quadrille::wire
