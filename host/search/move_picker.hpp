#pragma once

#include <array>

#include "chess/see.hpp"
#include "search/history.hpp"
#include "search/move_scores.hpp"
#include "search/move_source.hpp"
#include "search/threats.hpp"

namespace quadrille {

/// Staged move generation: the hash move, good noisy moves by MVV-LVA, killers, quiet moves by
/// history, and noisy moves that lose by SEE. The card is asked for each stage only when it is
/// reached.
class MovePicker {
 public:
  struct Hints {
    Move hash_move;
    std::array<Move, 2> killers;
    Continuation continuation;
    bool use_see;
  };

  // NOLINTNEXTLINE(*-member-init): the lists are filled as they are used
  MovePicker(MoveSource source, const Position& position, const Threats& threats,
             const QuietHistory& history, Hints hints)
      : source_(source), position_(position), threats_(threats), history_(history), hints_(hints) {}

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
          return &moves_[bad_noisy_ + quiets_.take_best()];
        }
        stage_ = Stage::BadNoisy;
        [[fallthrough]];
      case Stage::BadNoisy: break;
    }
    return bad_noisy_taken_ < bad_noisy_ ? &moves_[bad_noisy_taken_++] : nullptr;
  }

  /// From now on, the only quiet moves are the hash move and checks.
  void skip_quiets_but_checks() {
    if (!checks_only_) {
      checks_only_ = true;
      quiets_.keep_only([this](int index) { return moves_[bad_noisy_ + index].check(); });
    }
  }

  /// Whether the last move was a capture that loses by SEE, or an underpromotion.
  [[nodiscard]] bool gave_bad_noisy() const { return stage_ == Stage::BadNoisy; }

 private:
  enum class Stage { HashMove, BeforeNoisy, Noisy, Quiet, BadNoisy };

  static constexpr int kKillerScore = 1 << 17;
  static constexpr int kCheckBonus = 1 << 13;
  static constexpr int kEscapeBonus = 1 << 13;

  const FlaggedMove* next_noisy() {
    while (const FlaggedMove* move = source_.next()) {
      ++noisy_;
      if (move->move() == hints_.hash_move) {
        continue;
      }
      const Kind promotion = move->move().promotion();
      if ((promotion == NoKind || promotion == Queen) &&
          (!hints_.use_see || see_ge(position_, *move, 0))) {
        return move;
      }
      moves_[bad_noisy_++] = *move;
    }
    return nullptr;
  }

  [[nodiscard]] int score_of(FlaggedMove quiet) const {
    const Move move = quiet.move();
    if (move == hints_.killers[0] || move == hints_.killers[1]) {
      return kKillerScore;
    }
    return history_.score(position_, {hints_.continuation, threats_.all()}, move) +
           (quiet.check() ? kCheckBonus : 0) +
           kEscapeBonus * threats_.escape(position_.kind_at(move.from()), move);
  }

  void list_quiets() {
    source_.open(checks_only_ ? Mode::Checks : Mode::All, checks_only_ ? 0 : noisy_,
                 hints_.killers);
    while (const FlaggedMove* move = source_.next()) {
      if (move->move() == hints_.hash_move || move->noisy()) {
        continue;
      }
      moves_[bad_noisy_ + quiets_.size()] = *move;
      quiets_.add(score_of(*move));
    }
    quiets_.close();
  }

  MoveSource source_;
  const Position& position_;
  const Threats& threats_;
  const QuietHistory& history_;
  Hints hints_;
  Stage stage_ = Stage::HashMove;
  bool checks_only_ = false;
  int noisy_ = 0;
  int bad_noisy_ = 0;
  int bad_noisy_taken_ = 0;
  std::array<FlaggedMove, MoveScores::kCapacity>
      moves_;  ///< the bad noisy moves, then the quiet ones
  MoveScores quiets_;
};

}  // namespace quadrille
