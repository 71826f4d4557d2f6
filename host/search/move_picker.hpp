#pragma once

#include <algorithm>
#include <array>

#include "search/exchange.hpp"
#include "search/history.hpp"
#include "search/move_source.hpp"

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
        if (quiets_left_ > 0) {
          return take_best_quiet();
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
      const auto is_idle = [this](int key) { return !moves_[index_in(key)].check(); };
      quiets_left_ = static_cast<int>(
          std::remove_if(keys_.begin(), keys_.begin() + quiets_left_, is_idle) - keys_.begin());
    }
  }

  /// Whether the last move was known to lose its exchange.
  [[nodiscard]] bool gave_deferred() const { return stage_ == Stage::Deferred; }

 private:
  enum class Stage { HashMove, BeforeNoisy, Noisy, Quiet, Deferred };

  /// More than any position has moves. A key is a rank times this, less an index in `moves_`.
  static constexpr int kSlots = 512;
  static constexpr int kKillerRank = 1 << 17;
  static constexpr int kCheckBonus = 1 << 13;

  static int index_in(int key) { return -key & (kSlots - 1); }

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
    int count = 0;
    while (const FlaggedMove* move = source_.next()) {
      const Move plain = move->move();
      if (plain == hints_.hash_move || move->noisy()) {
        continue;
      }
      const int rank = plain == hints_.killers[0] || plain == hints_.killers[1]
                           ? kKillerRank
                           : history_.merit(position_, hints_.approach, plain) +
                                 (move->check() ? kCheckBonus : 0);
      moves_[deferred_ + count] = *move;
      keys_[count] = rank * kSlots - (deferred_ + count);
      ++count;
    }
    quiets_left_ = count;
  }

  /// Few nodes try many quiet moves, so this beats sorting them. Ties keep the card's order.
  const FlaggedMove* take_best_quiet() {
    int best = keys_[--quiets_left_];
    for (int index = 0; index < quiets_left_; ++index) {
      const int key = keys_[index];
      keys_[index] = std::min(key, best);
      best = std::max(key, best);
    }
    return &moves_[index_in(best)];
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
  int quiets_left_ = 0;
  std::array<FlaggedMove, kSlots> moves_;  ///< the deferred moves, then the quiet ones
  std::array<int, kSlots> keys_;
};

}  // namespace quadrille
