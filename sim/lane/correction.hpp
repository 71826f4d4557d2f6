#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "chess/zobrist.hpp"
#include "lane/shape.hpp"
#include "quadrille/position.hpp"

namespace quadrille::lane {

/// What picks a node's counters: the low bits of the Zobrist keys of its pawns and of each
/// side's other men, and the kinds and targets of the last two moves.
class CorrectionKeys {
 public:
  static constexpr int kTables = 4;
  static constexpr unsigned kBits = 10;

  CorrectionKeys() = default;
  explicit CorrectionKeys(const Position& root) {
    for (const Square square : Squares(root.occupied())) {
      toggle(root.color_at(square), root.kind_at(square), square);
    }
  }

  /// `board` is the position before the move.
  void play(const Position& board, FlaggedMove move) {
    const Color us = board.mover();
    const Square from = move.move().from();
    const Square to = move.move().to();
    const Kind kind = board.kind_at(from);
    note_move(64 * kind + to);
    toggle(us, kind, from);
    if (move.castle()) [[unlikely]] {
      const CastlingSquares landing = castling_squares(from, to);
      toggle(us, Rook, to);
      toggle(us, Rook, landing.rook);
      toggle(us, King, landing.king);
      return;
    }
    if (move.capture()) {
      toggle(!us, victim_of(board, move), move.en_passant() ? to - forward(us) : to);
    }
    const Kind promotion = move.move().promotion();
    toggle(us, promotion == NoKind ? kind : promotion, to);
  }
  void pass() { note_move(0); }

  [[nodiscard]] unsigned operator[](int table) const { return keys_[table] % (1U << kBits); }

 private:
  static constexpr int kMoves = 3;

  void toggle(Color color, Kind kind, Square square) {
    keys_[kind == Pawn ? 0 : 1 + color] ^= kZobrist.pieces[color][kind][square];
  }
  void note_move(unsigned move) {
    keys_[kMoves] = move ^ last_move_ << 4U ^ last_move_ >> 6U;
    last_move_ = move;
  }

  std::array<std::uint16_t, kTables> keys_{};
  std::uint16_t last_move_ = 0;  ///< which the card's node has anyway
};

/// Correction history, which a lane's shared jobs learn together: how far search scores have been
/// from the evaluation. Each table is a block RAM of 9-bit counters, by key and mover. Every pass
/// may read it. An update has the other port for four clocks, from its read to its write.
class Correction {
 public:
  static constexpr int kPortClocks = 4;
  /// The first pass to see an update starts this many clocks after the one that made it.
  static constexpr int kDelay = 14;

  [[nodiscard]] Score of(const CorrectionKeys& keys, Color mover) const {
    int sum = 0;
    for (int table = 0; table < CorrectionKeys::kTables; ++table) {
      sum += counters_[table][keys[table]][mover];
    }
    return sum * 5 >> 4;
  }

  /// `error` is what was left after the correction. Most steps are less than a counter's unit, so
  /// `dither` rounds them. An update is dropped if the port is busy.
  void update(const CorrectionKeys& keys, Color mover, int depth, Score error,
              std::uint8_t dither) {
    constexpr int kMostStep = 64;
    const int step = std::clamp((error * depth + dither % 32) >> 5, -kMostStep, kMostStep);
    if (step != 0 && now_ >= port_free_) {
      port_free_ = now_ + kPortClocks;
      updates_[(now_ + kDelay) % updates_.size()] = {keys, mover, step, dither};
    }
  }

  /// Starts a clock.
  void tick() {
    Update& update = updates_[++now_ % updates_.size()];
    if (update.step == 0) {
      return;
    }
    for (int table = 0; table < CorrectionKeys::kTables; ++table) {
      std::int16_t& counter = counters_[table][update.keys[table]][update.mover];
      const int gravity = (counter * std::abs(update.step) + update.dither) >> 8;
      counter = static_cast<std::int16_t>(std::clamp(counter + update.step - gravity, -255, 255));
    }
    update.step = 0;
  }

 private:
  struct Update {
    CorrectionKeys keys;
    Color mover = White;
    int step = 0;
    std::uint8_t dither = 0;
  };
  using Counters = std::array<std::array<std::int16_t, 2>, 1U << CorrectionKeys::kBits>;

  std::array<Counters, CorrectionKeys::kTables> counters_{};
  std::array<Update, kContexts> updates_{};  ///< on their way, by the clock at which they land
  Clock now_ = 0;
  Clock port_free_ = 0;
};

}  // namespace quadrille::lane
