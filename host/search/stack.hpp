#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <utility>
#include <vector>

#include "chess/game.hpp"
#include "quadrille/job.hpp"
#include "search/history.hpp"
#include "search/position.hpp"
#include "search/score.hpp"
#include "search/threats.hpp"

namespace quadrille {

/// A row of the triangular PV table.
class PvLine {
 public:
  [[nodiscard]] std::span<const Move> moves() const { return {moves_.data(), length_}; }
  void clear() { length_ = 0; }
  void assign(Move first, const PvLine& rest) {
    assert(rest.length_ < moves_.size());
    moves_[0] = first;
    std::ranges::copy(rest.moves(), moves_.begin() + 1);
    length_ = rest.length_ + 1;
  }

 private:
  std::size_t length_ = 0;
  std::array<Move, kMaxPly> moves_{};
};

/// What the plies below read of a ply.
struct PlyState : SearchPosition {
  int first_key = 0;  ///< the earliest that this position can repeat: none before a null move
  int double_extensions = 0;  ///< on the way here
  Move last_quiet{};          ///< the move that led here, if it was quiet
  Continuation continuation = {kNoPieceTo, kNoPieceTo};
  Score static_eval = -kInfinity;  ///< -kInfinity in check
  std::array<Move, 2> killers{};
  int cutoffs = 0;  ///< at this ply, below the node two plies above; near the root, in all
  Threats threats;  ///< set before the move loop

  [[nodiscard]] HistoryKeys history_keys() const { return {continuation, threats.all()}; }
};

struct StackEntry : PlyState {
  PvLine pv;
  GenerateJob move_list;  ///< a MoveSource's buffer
};

/// An entry for each ply from the root to the node being searched.
class SearchStack {
 public:
  SearchStack(const Game& game, const Evaluator& evaluator)
      : evaluator_(evaluator),
        entries_(kMaxPly + 2),
        keys_(game.keys().begin(), game.keys().end()),
        root_index_(static_cast<int>(keys_.size()) - 1) {
    keys_.resize(keys_.size() + kMaxPly);
    static_cast<SearchPosition&>(entries_[0]) = SearchPosition::of(game.position(), evaluator);
    entries_[0].threats = Threats(game.position());
  }

  StackEntry& operator[](int ply) { return entries_[ply]; }
  const StackEntry& operator[](int ply) const { return entries_[ply]; }

  /// Fills the entry after `ply`.
  void make_move(int ply, FlaggedMove move) {
    assert(ply < kMaxPly);
    StackEntry& child = entries_[ply + 1];
    child.make(entries_[ply], move, evaluator_);
    child.last_quiet = move.noisy() ? Move{} : move.move();
    push(ply, piece_to(entries_[ply].board, move.move()));
  }

  void make_null_move(int ply) {
    assert(ply < kMaxPly);
    StackEntry& child = entries_[ply + 1];
    child.make_null(entries_[ply], evaluator_);
    child.last_quiet = {};
    push(ply, kNoPieceTo);
    child.first_key = root_index_ + ply + 1;
  }

  /// Whether the static evaluation has risen since the mover's last turn out of check.
  [[nodiscard]] bool improving(int ply) const {
    const int earlier = ply >= 4 && entries_[ply - 2].in_check ? ply - 4 : ply - 2;
    return earlier >= 0 && entries_[ply].static_eval > entries_[earlier].static_eval;
  }

  /// Twofold repetition inside the search is a draw, since the same moves could be played again.
  /// A position of the game, the root included, needs threefold.
  [[nodiscard]] bool is_repetition(int ply) const {
    const int now = root_index_ + ply;
    const int earliest =
        std::max(entries_[ply].first_key, now - entries_[ply].board.halfmove_clock());
    bool seen_in_game = false;
    for (int then = now - 4; then >= earliest; then -= 2) {
      if (keys_[then] == keys_[now] && (then > root_index_ || std::exchange(seen_in_game, true))) {
        return true;
      }
    }
    return false;
  }

 private:
  void push(int ply, PieceTo move) {
    StackEntry& child = entries_[ply + 1];
    child.continuation = {move, entries_[ply].continuation[0]};
    child.first_key = entries_[ply].first_key;
    child.double_extensions = entries_[ply].double_extensions;
    child.pv.clear();
    keys_[root_index_ + ply + 1] = child.board.key();
  }

  const Evaluator& evaluator_;
  std::vector<StackEntry> entries_;
  std::vector<std::uint64_t> keys_;  ///< the game's, then one for each ply
  int root_index_;                   ///< in keys_
};

}  // namespace quadrille
