#include "endgame/retrograde.hpp"

#include <algorithm>
#include <utility>

#include "quadrille/error.hpp"

namespace quadrille::endgame {
namespace {

/// The positions from which a step leads to `index`, each once. Some may be unused.
void list_parents(const Layout& layout, Index index, std::vector<Index>& parents) {
  const Placement child = layout.placement(index);
  const Square still_king = child.squares[child.mover];
  const Bitboard occupied = layout.occupied(child);
  parents.clear();
  for (int place = 0; place < layout.men(); ++place) {
    const auto [color, kind] = layout.man(place);
    if (color == child.mover || kind == Pawn) {
      continue;
    }
    const Bitboard barred = occupied | (kind == King ? king_attacks(still_king) : 0);
    Placement parent = {child.squares, color};
    for (const Square from :
         Squares(piece_attacks(kind, child.squares[place], occupied) & ~barred)) {
      parent.squares[place] = from;
      parents.push_back(layout.index(parent));
    }
  }
  if (layout.allows_mirrored_moves(still_king)) {
    std::ranges::sort(parents);
    parents.erase(std::unique(parents.begin(), parents.end()), parents.end());
  }
}

class Retrograde {
 public:
  Retrograde(const Layout& layout, std::vector<std::int16_t>& best)
      : layout_(layout), best_(best), open_steps_(layout.size(), kUnused) {}

  void seed(const MoveSummary& position, Score exit) {
    best_[position.index] = static_cast<std::int16_t>(exit);
    open_steps_[position.index] = position.steps;
    if (exit > 0 || (exit < 0 && position.steps == 0)) {
      settle(position.index);
    }
  }

  void run() {
    std::vector<Index> parents;
    for (int plies = 0; plies < std::ssize(by_plies_); ++plies) {
      for (const Index index : std::exchange(by_plies_[plies], {})) {
        // A quicker win may have overtaken the one by an exit.
        if (plies_of(best_[index]) == plies) {
          list_parents(layout_, index, parents);
          for (const Index parent : parents) {
            offer(parent, a_ply_before(best_[index]));
          }
        }
      }
    }
  }

  /// A step that never came to a result is a way to draw.
  void finish(Index index) {
    if (best_[index] < 0 && open_steps_[index] > 0) {
      best_[index] = kDraw;
    }
  }

 private:
  static constexpr std::uint8_t kUnused = UINT8_MAX;

  void settle(Index index) {
    const std::size_t plies = plies_of(best_[index]);
    by_plies_.resize(std::max(by_plies_.size(), plies + 1));
    by_plies_[plies].push_back(index);
  }

  /// One of the position's steps turns out to have this distance.
  void offer(Index index, Score distance) {
    std::uint8_t& open = open_steps_[index];
    if (open == kUnused) {
      return;
    }
    if (open-- == 0) {
      throw CardError("the card left out a legal move, so the table would be wrong");
    }
    const bool improves = distance > best_[index];
    if (improves) {
      best_[index] = static_cast<std::int16_t>(distance);
    }
    if (distance > 0 ? improves : open == 0 && best_[index] < 0) {
      settle(index);
    }
  }

  const Layout& layout_;
  std::vector<std::int16_t>& best_;
  std::vector<std::uint8_t> open_steps_;
  std::vector<std::vector<Index>> by_plies_;
};

}  // namespace

void solve(const Layout& layout, std::span<const MoveSummary> positions, Goal goal,
           std::vector<std::int16_t>& distances) {
  Retrograde retrograde(layout, distances);
  for (const MoveSummary& position : positions) {
    const bool has_exit = position.exit > mated_at(0);
    retrograde.seed(position,
                    goal == Goal::Zeroing && has_exit ? at_once(position.exit) : position.exit);
  }
  retrograde.run();
  for (const MoveSummary& position : positions) {
    retrograde.finish(position.index);
  }
}

}  // namespace quadrille::endgame
