// How boldly the search prunes and reduces. Scores are centipawns, and depths are plies.
#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "search/score.hpp"

namespace quadrille::margins {

/// Nothing is pruned on a guess with more depth left than this.
inline constexpr int kDeepestPruning = 7;
/// After this many plies, quiescence only recaptures, so that a board full of queens comes to rest.
inline constexpr int kWideQuiescencePlies = 6;
inline constexpr int kFirstNullMoveDepth = 3;
inline constexpr int kFirstVerifiedDepth = 10;
inline constexpr int kFirstReducedDepth = 3;
/// From here, a node with no hash move is searched a ply less deeply.
inline constexpr int kFirstUnguidedDepth = 4;
inline constexpr int kFirstSingularDepth = 6;
inline constexpr int kStalestSingular = 3;  ///< how much shallower the hash move's entry may be
/// A hash move that leads by this much more is extended twice.
inline constexpr Score kDoublySingular = 25;
inline constexpr int kMostDoubleExtensions = 6;  ///< on one path
/// A cutoff by this much teaches as much as one a ply deeper.
inline constexpr Score kClearCutoff = 60;
inline constexpr int kFirstAspirationDepth = 5;
inline constexpr Score kAspiration = 16;
/// A table's draw is searched only to grade it: this deeply after a root move into the tables, and
/// from a root within them, until an iteration ends at either of these limits.
inline constexpr int kGradingDepthOnEntry = 3;
inline constexpr int kDeepestGrading = 12;
inline constexpr unsigned kGradingNodes = 20'000;
/// A move into a draw that must be claimed is searched this deeply, as if nobody would claim it.
inline constexpr int kDeepestPlayOn = 7;
/// If it then loses this much, it counts as a deficit of this much, and not as a draw; as a third
/// of this, if the mover was that far behind already.
inline constexpr Score kUnclaimedRisk = 150;
/// What a capture might gain in quiescence beyond its victim.
inline constexpr Score kCaptureSurplus = 150;

/// A lead that the opponent is not expected to undo.
constexpr Score safe_lead(int depth, bool improving) { return 70 * depth - (improving ? 45 : 0); }
/// A deficit that only captures are expected to make up, with up to three plies left.
constexpr Score lost_cause(int depth) { return depth <= 3 ? 250 * depth : kInfinity * 2; }
/// How far a hash move must lead all others to be extended.
constexpr Score singular_lead(int depth) { return 3 * depth / 2; }
constexpr int least_merit(int depth) { return -3000 * depth; }
/// The most that a quiet move is expected to gain.
constexpr Score quiet_gain(int depth) { return 60 + 85 * depth; }
/// The most that a move worth searching may lose in its exchange.
constexpr Score exchange_loss(int depth, bool noisy) { return (noisy ? 100 : 55) * depth; }
constexpr int moves_worth_trying(int depth, bool improving) {
  return (5 + depth * depth) / (improving ? 1 : 2) + 1;
}
constexpr int null_move_reduction(int depth, Score lead) {
  return 4 + depth / 4 + std::min(lead / 200, 2);
}
constexpr int history_bonus(int depth) { return std::min(250 * depth - 150, 2000); }

/// Plies to add when a reduced move is searched again, having beaten the best by `surprise`.
constexpr int second_look(int depth, Score surprise) {
  return (surprise > 50 + 2 * depth ? 1 : 0) - (surprise < depth ? 1 : 0);
}

/// Reductions are counted in these parts of a ply.
inline constexpr int kPly = 1024;

/// Sixteen times log2, straight between the powers of two. Integers keep the node count the same
/// with every maths library.
inline constexpr auto kLogarithms = [] {
  std::array<int, 64> table{};
  for (unsigned value = 1; value < table.size(); ++value) {
    const unsigned whole = std::bit_width(value) - 1;
    table[value] = static_cast<int>(16 * whole + (16 * value >> whole) - 16);
  }
  return table;
}();

constexpr int late_move_reduction(int depth, int moves_tried) {
  return 700 + kLogarithms[std::min(depth, 63)] * kLogarithms[std::min(moves_tried, 63)] * 13 / 16;
}

}  // namespace quadrille::margins
