#pragma once

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "emulator/evaluation.hpp"
#include "quadrille/job.hpp"
#include "search/game.hpp"
#include "search/history.hpp"

namespace quadrille {

/// The best play found from a node.
class Line {
 public:
  [[nodiscard]] std::span<const Move> moves() const { return {moves_.data(), length_}; }
  void clear() { length_ = 0; }
  void assign(Move first, const Line& rest) {
    moves_[0] = first;
    std::ranges::copy(rest.moves(), moves_.begin() + 1);
    length_ = rest.length_ + 1;
  }

 private:
  std::size_t length_ = 0;
  std::array<Move, kMaxPly> moves_{};
};

struct NodeFacts {
  Evaluator::Accumulator sums;
  bool in_check = false;
  int history_start = 0;      ///< the first key that this node can repeat: none before a null move
  int double_extensions = 0;  ///< on the way here
  Move quiet_entry{};         ///< the move that led here, if it was quiet
  Approach approach = {kNoArrival, kNoArrival};
  Score standing = -kInfinity;  ///< the score with no search; -kInfinity in check
  std::array<Move, 2> killers{};
};

struct Node : NodeFacts {
  GenerateJob job;  ///< holds the node's position
  Line line;

  [[nodiscard]] const Position& position() const { return job.position; }
};

/// The nodes from the root to where a search has got to, by ply.
class Path {
 public:
  Path(const Game& game, const Evaluator& evaluator)
      : evaluator_(evaluator),
        nodes_(kMaxPly + 1),
        keys_(game.keys().begin(), game.keys().end()),
        root_index_(static_cast<int>(keys_.size()) - 1) {
    keys_.resize(keys_.size() + kMaxPly);
    nodes_[0].job.position = game.position();
    nodes_[0].sums = evaluator.accumulate(game.position());
  }

  Node& operator[](int ply) { return nodes_[ply]; }
  const Node& operator[](int ply) const { return nodes_[ply]; }

  /// Makes the node after `ply`.
  void play(int ply, FlaggedMove move) {
    const Node& parent = nodes_[ply];
    Node& child = nodes_[ply + 1];
    child.job.position = parent.position();
    child.job.position.play(move.move());
    child.sums = evaluator_.after(parent.sums, parent.position(), move);
    child.in_check = move.check();
    child.quiet_entry = move.noisy() ? Move{} : move.move();
    join(ply, arrival_of(parent.position(), move.move()));
  }

  /// The same for a null move. The node at `ply` must not be in check.
  void pass(int ply) {
    Node& child = nodes_[ply + 1];
    child.job.position = nodes_[ply].position();
    child.job.position.pass();
    child.sums = Evaluator::after_pass(nodes_[ply].sums);
    child.in_check = false;
    child.quiet_entry = {};
    join(ply, kNoArrival);
    child.history_start = root_index_ + ply + 1;
  }

  /// Takes over as much of another path as a search of the moves at `ply` reads.
  void follow(const Path& other, int ply) {
    std::copy_n(other.keys_.begin() + root_index_, ply + 1, keys_.begin() + root_index_);
    for (int at = std::max(0, ply + 1 - wire::kMaxPastKeys); at <= ply; ++at) {
      nodes_[at].job.position = other[at].position();
      static_cast<NodeFacts&>(nodes_[at]) = other[at];
    }
    nodes_[ply + 1].killers = other[ply + 1].killers;
  }

  /// How many of the plies before `ply` hold positions that a job there may not repeat. The root
  /// and the game's positions would have to stand a third time, which a job cannot tell.
  [[nodiscard]] int repeatable_plies(int ply) const {
    const Position& now = nodes_[ply].position();
    const int most = std::min({wire::kMaxPastKeys, ply - 1, now.halfmove_clock(),
                               root_index_ + ply - nodes_[ply].history_start});
    int plies = 0;
    while (plies < most && nodes_[ply - plies - 1].position().en_passant() == kNoSquare &&
           nodes_[ply - plies - 1].position().castling_rooks() == now.castling_rooks()) {
      ++plies;
    }
    return plies;
  }

  /// Whether the mover stands better than at its last turn out of check.
  [[nodiscard]] bool improving(int ply) const {
    const int earlier = ply >= 4 && nodes_[ply - 2].in_check ? ply - 4 : ply - 2;
    return earlier >= 0 && nodes_[ply].standing > nodes_[earlier].standing;
  }

  /// Coming back to a position of the search is a draw at once, since the same moves could be
  /// played again. One from the game, the root included, must stand for the third time.
  [[nodiscard]] bool repeats(int ply) const {
    const int now = root_index_ + ply;
    const int earliest =
        std::max(nodes_[ply].history_start, now - nodes_[ply].position().halfmove_clock());
    bool seen_in_game = false;
    for (int then = now - 4; then >= earliest; then -= 2) {
      if (keys_[then] == keys_[now] && (then > root_index_ || std::exchange(seen_in_game, true))) {
        return true;
      }
    }
    return false;
  }

 private:
  void join(int ply, Arrival arrival) {
    Node& child = nodes_[ply + 1];
    child.approach = {arrival, nodes_[ply].approach[0]};
    child.history_start = nodes_[ply].history_start;
    child.double_extensions = nodes_[ply].double_extensions;
    child.line.clear();
    keys_[root_index_ + ply + 1] = child.position().key();
  }

  const Evaluator& evaluator_;
  std::vector<Node> nodes_;
  std::vector<std::uint64_t> keys_;  ///< the game's, then one for each ply
  int root_index_;                   ///< in keys_
};

}  // namespace quadrille
