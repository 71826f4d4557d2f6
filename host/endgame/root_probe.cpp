// What each move from the root is worth, under the rules that draw.

#include <algorithm>

#include "endgame/detours.hpp"

namespace quadrille::endgame {
namespace {

/// A move that does not draw by the table.
struct Candidate {
  FlaggedMove move;
  ProbedMove* probed_move;
};

/// Tries ever longer distances, so that the first moves to be proven are the quickest.
class Trial {
 public:
  Trial(const Tables& tables, const Position& position, std::span<const Position> repeated,
        const std::function<bool()>& may_go_on)
      : tables_(tables),
        position_(position),
        repeated_(repeated),
        may_go_on_(may_go_on),
        // A mate or a zeroing move counts even when a draw could have been claimed instead.
        plies_left_(std::max(kFiftyMovePlies - position.halfmove_clock(), 1)) {}

  /// Ends once `enough` of the moves, which `winner` wins, are proven. The first round scores them
  /// all.
  void run(Goal goal, Color winner, std::vector<Candidate> open, int enough) {
    Detours detours(tables_, goal, winner, repeated_, may_go_on_);
    std::erase_if(open, [](const Candidate& each) { return each.probed_move->score == kDraw; });
    const int sign = winner == position_.mover() ? 1 : -1;
    for (int plies = 1; plies <= plies_left_ && !open.empty() && (enough > 0 || plies == 1);
         ++plies) {
      std::erase_if(open, [&](const Candidate& each) {
        const auto [least, most] = detours.by_move(position_, each.move, enough > 0 ? plies : 0);
        const bool proven = least == most && most <= plies;
        enough -= proven ? 1 : 0;
        if (proven && goal == Goal::Mate) {
          *each.probed_move = {sign * mates_at(most), detours.line(position_, each.move)};
        } else if (goal == Goal::Zeroing && !zeroes_clock(position_, each.move)) {
          const Score score =
              proven ? kWinScore - (most - 1) : kDrawBand + kFiftyMovePlies - least + 1;
          each.probed_move->score = least > plies_left_ ? kDraw : sign * score;
        }
        return proven || least > plies_left_;
      });
    }
  }

 private:
  const Tables& tables_;
  const Position& position_;
  std::span<const Position> repeated_;
  const std::function<bool()>& may_go_on_;
  int plies_left_;
};

}  // namespace

std::vector<ProbedMove> Tables::probe_root(const Game& game, std::span<const FlaggedMove> moves,
                                           int wanted,
                                           const std::function<bool()>& may_go_on) const {
  const Position& position = game.position();
  std::vector<ProbedMove> probed(moves.size());
  std::vector<Candidate> wins;
  std::vector<Candidate> losses;
  for (std::size_t index = 0; index < moves.size(); ++index) {
    const Position next = position.after(moves[index].move());
    ProbedMove& probed_move = probed[index];
    probed_move.score = a_ply_before(distance_to_mate(next));
    if (probed_move.score != kDraw) {
      (probed_move.score > 0 ? wins : losses).push_back({moves[index], &probed_move});
    }
    if (probed_move.score != kDraw && next.halfmove_clock() == 0) {
      probed_move.line = best_line(next);
      probed_move.line.insert(probed_move.line.begin(), moves[index].move());
    }
  }
  // The result comes before its distance to mate, which can take far longer to prove. A losing
  // move may yet draw, so all are tried unless enough others are better.
  const auto all = static_cast<int>(moves.size());
  const int losses_wanted = all - std::ssize(losses) < wanted ? all : 0;
  Trial trial(*this, position, game.repeated(), may_go_on);
  for (const Goal goal : {Goal::Zeroing, Goal::Mate}) {
    trial.run(goal, position.mover(), wins, wanted);
    trial.run(goal, !position.mover(), losses, losses_wanted);
  }
  return probed;
}

}  // namespace quadrille::endgame
