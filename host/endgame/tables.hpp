#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "endgame/table.hpp"
#include "search/tablebase.hpp"

namespace quadrille::endgame {

/// A set of tables that holds every subending of each.
class Tables final : public Prober {
 public:
  /// The table's subendings must be in already.
  const Table& add(std::unique_ptr<Table> table);
  [[nodiscard]] const Table* find(const Material& material) const;
  [[nodiscard]] int size() const override { return static_cast<int>(tables_.size()); }

  /// The position must be covered. It ignores the clock.
  [[nodiscard]] Score distance(const Position& position, Goal goal) const;

  [[nodiscard]] Score distance_to_mate(const Position& position) const override {
    return distance(position, Goal::Mate);
  }
  [[nodiscard]] Score score(const Position& position) const override;
  [[nodiscard]] std::vector<Move> best_line(Position position) const override;
  [[nodiscard]] std::vector<ProbedMove> probe_root(
      const Game& game, std::span<const FlaggedMove> moves, int wanted,
      const std::function<bool()>& may_go_on) const override;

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

  [[nodiscard]] bool holds(const Position& position) const override {
    return table_for(position) != nullptr || is_dead(position);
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
