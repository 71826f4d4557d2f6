#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "endgame/tables.hpp"

namespace quadrille::endgame {

/// Distances to a goal, when the winner must go round some positions because they would draw.
///
/// A position that has stood twice is such a one. No other can matter, since best play gets nearer
/// the goal at each ply, and so passes no position twice. The table's distance is a lower bound,
/// and is exact where no barred position lies ahead. Elsewhere a search narrows the bounds.
class Detours {
 public:
  static constexpr int kNever = UINT8_MAX;

  /// In plies.
  struct Bounds {
    int least = kNever;
    int most = kNever;

    [[nodiscard]] bool decide(int plies) const { return most <= plies || least > plies; }
  };

  /// All positions, barred or asked about, must have the same men and the same pawn squares.
  /// `may_go_on` is asked every few milliseconds.
  Detours(const Tables& tables, Goal goal, Color winner, std::span<const Position> barred,
          std::function<bool()> may_go_on);

  /// The distance by way of `move`. The bounds decide whether it is within `plies`, unless the
  /// search was stopped.
  Bounds by_move(const Position& position, FlaggedMove move, int plies);
  /// Best play from `move` to mate. The goal must be mate, and the move's bounds must have met.
  std::vector<Move> line(Position position, FlaggedMove move);

 private:
  struct Barrier {
    Position position;
    int distance;
  };
  /// Bounds, or zeros, by the squares of the men that are not kings.
  using Page = std::array<std::array<std::uint8_t, 2>, std::size_t{64} * 64>;

  /// The table's, or kNever if the winner does not win.
  [[nodiscard]] int distance(const Position& position, Goal goal) const;
  [[nodiscard]] bool is_clear(const Position& position, int plies) const;
  Page::value_type& entry(const Position& position);
  Bounds narrow(const Position& position, int plies);
  Bounds expand(const Position& position, int plies);

  const Tables& tables_;
  Goal goal_;
  Color winner_;
  std::function<bool()> may_go_on_;
  std::vector<Barrier> barriers_;
  std::vector<std::unique_ptr<Page>> pages_;  ///< by the mover and the kings; 64 MiB at most
  unsigned expanded_ = 0;
  bool stopped_ = false;
};

}  // namespace quadrille::endgame
