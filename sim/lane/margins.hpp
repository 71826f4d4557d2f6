// The margins of a context's search. Scores are centipawns, and reductions count in 1/16 ply.
#pragma once

#include <algorithm>
#include <array>
#include <bit>

namespace quadrille::lane::margins {

inline constexpr int kAspirationDepth = 5;
inline constexpr int kPruningDepth = 7;
inline constexpr int kRfpPerPly = 70;
inline constexpr int kRfpImproving = 45;
inline constexpr int kRazoringDepth = 2;
inline constexpr int kRazoringPerPly = 280;
inline constexpr int kNullMoveDepth = 2;
inline constexpr int kSingularDepth = 8;
inline constexpr int kSingularSlack = 3;
inline constexpr int kDoubleExtension = 25;
inline constexpr int kMostDoubleExtensions = 3;
inline constexpr int kIirDepth = 4;
inline constexpr int kFutilityBase = 60;
inline constexpr int kFutilityPerPly = 72;
inline constexpr int kHistoryPruningPerPly = 28;
inline constexpr int kSeeNoisyPerPly = 100;
inline constexpr int kSeeQuietPerPly = 55;
inline constexpr int kLmrDepth = 3;
inline constexpr int kLmrCutNode = 24;
inline constexpr int kLmrNotImproving = 8;
inline constexpr int kLmrDeeper = 50;
inline constexpr int kDeferringDepth = 2;
inline constexpr int kDelta = 100;
inline constexpr int kRecapturePly = 6;
/// From here on, a proof's defender tries its checks first.
inline constexpr int kChecksFirstDepth = 4;
/// A node with fewer below it is cheaper to search again than to keep in so small a table.
inline constexpr unsigned kLeastStoredNodes = 5;
/// An entry does not know how near the fifty-move rule is.
inline constexpr int kLastTableClock = 90;

constexpr int null_move_reduction(int depth, int excess) {
  return 4 + depth / 4 + std::min(excess / 256, 2);
}

constexpr int late_move_count(int depth, bool improving) {
  return (6 + depth * depth) / (improving ? 1 : 2);
}

constexpr int history_bonus(int depth) { return std::min(6 * depth - 2, 40); }

/// By depth and by moves tried: 1.1 + 0.2 log2(depth) log2(moves + 1) plies.
inline constexpr auto kReductions = [] {
  const auto sixteen_logs = [](unsigned value) {
    const unsigned whole = std::bit_width(value) - 1;
    return static_cast<int>(16 * whole + (16 * value >> whole) - 16);
  };
  std::array<std::array<std::uint8_t, 32>, 32> table{};
  for (unsigned depth = 1; depth < table.size(); ++depth) {
    for (unsigned tried = 0; tried < table[depth].size(); ++tried) {
      table[depth][tried] = 17 + sixteen_logs(depth) * sixteen_logs(tried + 1) * 13 / 1024;
    }
  }
  return table;
}();

}  // namespace quadrille::lane::margins
