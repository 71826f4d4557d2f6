#include "mate/move_order.hpp"

#include <algorithm>

#include "chess/move_generator.hpp"
#include "chess/perft.hpp"

namespace quadrille::mate {

namespace {

int attack_cost(FlaggedMove move, bool is_killer) {
  if (is_killer) {
    return 0;
  }
  return move.double_check() ? 1 : move.discovered_check() ? 2 : move.check() ? 3 : 4;
}

/// `usual` is the count after a quiet move, which is about the same for all, and so is made once.
int defence_cost(const Position& position, FlaggedMove move, bool is_killer,
                 std::optional<int>& usual) {
  // The same defence against many attacks leads to more transpositions.
  constexpr int kKillerBonus = 4;
  const bool quiet = !move.check() && !move.noisy();
  const int replies =
      quiet && usual ? *usual : static_cast<int>(perft(position.after(move.move()), 1));
  usual = quiet ? replies : usual;
  return replies - (is_killer ? kKillerBonus : 0);
}

}  // namespace

void order_moves(const Goal& goal, std::vector<FlaggedMove>& moves, Move killer) {
  std::vector<std::pair<int, FlaggedMove>> costs;
  std::optional<int> usual;
  costs.reserve(moves.size());
  for (const FlaggedMove move : moves) {
    const bool is_killer = move.move() == killer;
    costs.emplace_back(goal.attacks() ? attack_cost(move, is_killer)
                                      : defence_cost(goal.position, move, is_killer, usual),
                       move);
  }
  std::ranges::stable_sort(costs, {}, &std::pair<int, FlaggedMove>::first);
  std::ranges::transform(costs, moves.begin(), &std::pair<int, FlaggedMove>::second);
}

std::vector<FlaggedMove> ordered_moves(const Goal& goal, Attacks attacks) {
  std::vector<FlaggedMove> moves = legal_moves(goal.position);
  if (goal.attacks() && (attacks == Attacks::ChecksOnly || goal.plies == 1)) {
    std::erase_if(moves, [](FlaggedMove move) { return !move.check(); });
  }
  order_moves(goal, moves);
  return moves;
}

}  // namespace quadrille::mate
