// A position with its past.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "quadrille/draws.hpp"

namespace quadrille {

class Game {
 public:
  explicit Game(const Position& start = Position())
      : position_(start), keys_{start.key()}, crossed_(start.en_passant()) {}

  [[nodiscard]] const Position& position() const { return position_; }
  /// The keys of every position that could still recur, ending with the current one.
  [[nodiscard]] std::span<const std::uint64_t> keys() const { return keys_; }
  /// Those of them that have stood twice.
  [[nodiscard]] std::span<const Position> repeated() const { return repeated_; }
  /// The square that a pawn has just crossed, even if it cannot be taken there; or kNoSquare.
  [[nodiscard]] Square crossed() const { return crossed_; }

  /// Whether a draw could be claimed in `later`, a ply or two from now, if it is not mate.
  [[nodiscard]] bool can_claim_in(const Position& later) const {
    return later.halfmove_clock() >= kFiftyMovePlies ||
           std::ranges::count(repeated_, later.key(), &Position::key) != 0;
  }

  /// `move` must be legal.
  void play(Move move) {
    const bool double_step =
        position_.kind_at(move.from()) == Pawn && (move.from() ^ move.to()) == 16;
    crossed_ = double_step ? (move.from() + move.to()) / 2 : kNoSquare;
    position_.play(move);
    if (position_.halfmove_clock() == 0) {
      keys_.clear();
      repeated_.clear();
    }
    // A position further back than this is in a game that is drawn already.
    const auto recent = keys().last(std::min<std::size_t>(keys_.size(), kFiftyMovePlies));
    if (std::ranges::count(recent, position_.key()) == 1) {
      repeated_.push_back(position_);
    }
    keys_.push_back(position_.key());
  }

 private:
  Position position_;
  std::vector<std::uint64_t> keys_;
  std::vector<Position> repeated_;
  Square crossed_;
};

}  // namespace quadrille
