#pragma once

#include <array>

#include "search/exchange.hpp"
#include "search/history.hpp"
#include "search/move_source.hpp"
#include "search/rank_list.hpp"

namespace quadrille {

/// A node's moves in the order to search them: the hash move, noisy moves that do not lose their
/// exchange, killers, quiet moves by history, and the other noisy moves. Each group is asked for
/// only when the search gets to it.
class MovePicker {
 public:
  struct Hints {
    Move hash_move;
    std::array<Move, 2> killers;
    Approach approach;
    bool defer_losing_captures;
  };

  // NOLINTNEXTLINE(*-member-init): the lists are filled as they are used
  MovePicker(MoveSource source, const Position& position, const History& history, Hints hints)
      : source_(source), position_(position), history_(history), hints_(hints) {}

  /// Null when there are no more, or the search was stopped while waiting.
  const FlaggedMove* next() {
    switch (stage_) {
      case Stage::HashMove:
        stage_ = Stage::BeforeNoisy;
        if (const auto* move = hints_.hash_move ? source_.validate(hints_.hash_move) : nullptr) {
          return move;
        }
        [[fallthrough]];
      case Stage::BeforeNoisy:
        source_.open(Mode::Captures);
        stage_ = Stage::Noisy;
        [[fallthrough]];
      case Stage::Noisy:
        if (const FlaggedMove* move = next_noisy()) {
          return move;
        }
        list_quiets();
        stage_ = Stage::Quiet;
        [[fallthrough]];
      case Stage::Quiet:
        if (!quiets_.exhausted()) {
          return &moves_[deferred_ + quiets_.take_best()];
        }
        stage_ = Stage::Deferred;
        [[fallthrough]];
      case Stage::Deferred: break;
    }
    return deferred_taken_ < deferred_ ? &moves_[deferred_taken_++] : nullptr;
  }

  /// From now on, the only quiet moves are the hash move and checks.
  void drop_idle_moves() {
    if (!checks_only_) {
      checks_only_ = true;
      quiets_.keep_only([this](int index) { return moves_[deferred_ + index].check(); });
    }
  }

  /// Whether the last move was known to lose its exchange.
  [[nodiscard]] bool gave_deferred() const { return stage_ == Stage::Deferred; }

 private:
  enum class Stage { HashMove, BeforeNoisy, Noisy, Quiet, Deferred };

  static constexpr int kKillerRank = 1 << 17;
  static constexpr int kCheckBonus = 1 << 13;

  const FlaggedMove* next_noisy() {
    while (const FlaggedMove* move = source_.next()) {
      ++noisy_;
      if (move->move() == hints_.hash_move) {
        continue;
      }
      const Kind promotion = move->move().promotion();
      if ((promotion == NoKind || promotion == Queen) &&
          (!hints_.defer_losing_captures || exchange_gains(position_, *move, 0))) {
        return move;
      }
      moves_[deferred_++] = *move;
    }
    return nullptr;
  }

  void list_quiets() {
    source_.open(checks_only_ ? Mode::Checks : Mode::All, checks_only_ ? 0 : noisy_,
                 hints_.killers);
    while (const FlaggedMove* move = source_.next()) {
      const Move plain = move->move();
      if (plain == hints_.hash_move || move->noisy()) {
        continue;
      }
      const int rank = plain == hints_.killers[0] || plain == hints_.killers[1]
                           ? kKillerRank
                           : history_.merit(position_, hints_.approach, plain) +
                                 (move->check() ? kCheckBonus : 0);
      moves_[deferred_ + quiets_.size()] = *move;
      quiets_.add(rank);
    }
    quiets_.close();
  }

  MoveSource source_;
  const Position& position_;
  const History& history_;
  Hints hints_;
  Stage stage_ = Stage::HashMove;
  bool checks_only_ = false;
  int noisy_ = 0;
  int deferred_ = 0;
  int deferred_taken_ = 0;
  std::array<FlaggedMove, RankList::kCapacity> moves_;  ///< the deferred moves, then the quiet ones
  RankList quiets_;
};

}  // namespace quadrille
