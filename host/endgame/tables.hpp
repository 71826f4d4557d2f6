#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "endgame/table.hpp"
#include "quadrille/draws.hpp"

namespace quadrille::endgame {

/// A certain win scores this, less its plies to zeroing, when its quickest mate may not be
/// playable. It lies between the evaluations and the mates.
inline constexpr Score kWinScore = 25000;
inline constexpr Score kLeastWinScore = kWinScore - kFiftyMovePlies;

/// A set of tables that holds every sequel of each. Threads may share it.
class Tables {
 public:
  /// The table's sequels must be in already.
  const Table& add(std::unique_ptr<Table> table);
  [[nodiscard]] const Table* find(const Material& material) const;
  [[nodiscard]] int size() const { return static_cast<int>(tables_.size()); }

  [[nodiscard]] bool covers(const Position& position) const {
    return at_most(kMostMen, position.occupied()) && position.castling_rooks() == 0 &&
           (table_for(position) != nullptr || is_dead(position));
  }

  /// These three need a position that is covered. This one ignores the clock.
  [[nodiscard]] Score distance(const Position& position, Goal goal) const;
  /// Under the fifty-move rule, if no position can stand a third time; see `judge_moves`.
  [[nodiscard]] Score score(const Position& position) const;
  /// Best play to mate; in a draw, one move that holds it. The host generates the moves.
  [[nodiscard]] std::vector<Move> best_line(Position position) const;

  /// The distance of a position with `moves`, given that of each position after one.
  template <typename Lookup>
  static Score best_of(const Position& position, std::span<const FlaggedMove> moves, Goal goal,
                       Lookup distance_after) {
    Score best = -kInfinity;
    for (const FlaggedMove move : moves) {
      const Score distance = a_ply_before(distance_after(position.after(move.move())));
      const bool arrives = goal == Goal::Zeroing && zeroes_clock(position, move);
      best = std::max(best, arrives ? at_once(distance) : distance);
    }
    return best;
  }

 private:
  /// Each man but the kings is a digit of a position's key.
  static constexpr int kDigits = 2 * King;
  static constexpr int digit(Color color, Kind kind) {
    return (color == Black ? int{King} : 0) + kind;
  }

  [[nodiscard]] const Table* table_for(const Position& position) const {
    int key = 0;
    for (const Square square : Squares(position.occupied() ^ position.pieces(King))) {
      key = key * kDigits + digit(position.color_at(square), position.kind_at(square));
    }
    return by_key_[key];
  }

  std::vector<std::unique_ptr<Table>> tables_;
  std::array<const Table*, std::size_t{kDigits} * kDigits> by_key_{};
};

}  // namespace quadrille::endgame
