// The square array's part of a pass: the scan of a position, and the pick of its next move.
#pragma once

#include <algorithm>
#include <array>

#include "chess/check_flags.hpp"
#include "chess/legality.hpp"
#include "chess/pawn_cover.hpp"
#include "chess/see.hpp"
#include "common/processor.hpp"
#include "lane/history.hpp"

namespace quadrille::lane {

/// The moves that a node has left: for each kind of piece, a plane of its legal targets. A pick
/// takes a kind and a target from the planes, and latches the pieces that can make that move. So
/// a history that changes between picks can neither skip a move nor repeat one.
class Cursor {
 public:
  enum class Scope { Noisy, All };

  /// What the order of quiet moves makes of the enemy's attacks.
  struct Caution {
    bool pawn_threats = false;  ///< a piece bids 0 for a square that an enemy pawn guards
    bool escapes = false;       ///< a kind that is under threat moves before the others
  };

  struct Pick {
    Move move{};
    int level = 0;  ///< of a quiet move's history
  };

  QUADRILLE_FOR_EACH_PROCESSOR void scan(const Position& board, Scope scope) {
    const Legality rules(board);
    const Color us = board.mover();
    const Bitboard enemies = board.pieces(!us);
    const Bitboard empty = scope == Scope::All ? ~board.occupied() : 0;
    const PawnTargets pawns = rules.pawn_targets(board.pieces(us, Pawn));
    noisy_[0] = pawns.toward_a | pawns.toward_h | (pawns.steps & kBackRanks) |
                (board.en_passant() == kNoSquare ? 0 : bit(board.en_passant()));
    quiet_[0] = (pawns.steps | pawns.double_steps) & ~kBackRanks & empty;
    const auto keep = [&](Kind kind, Bitboard targets) {
      noisy_[kind - Pawn] = targets & enemies;
      quiet_[kind - Pawn] = targets & empty;
    };
#pragma GCC unroll 4
    for (const Kind kind : {Knight, Bishop, Rook, Queen}) {
      Bitboard targets = 0;
      for (const Square from : Squares(board.pieces(us, kind))) {
        targets |= rules.piece_targets(kind, from);
      }
      keep(kind, targets);
    }
    keep(King, rules.king_targets(enemies | empty));
    castling_ = scope == Scope::All ? rules.castling_rooks() : 0;
    pinned_ = rules.pinned();
    latched_ = 0;
    threatened_ = kNotKnown;
  }

  [[nodiscard]] bool has_noisy() const {
    return (any_of(noisy_) | (latched_noisy_ ? latched_ : 0)) != 0;
  }
  [[nodiscard]] bool has_quiet() const {
    return (any_of(quiet_) | castling_ | (latched_noisy_ ? 0 : latched_)) != 0;
  }
  [[nodiscard]] bool empty() const {
    return (any_of(noisy_) | any_of(quiet_) | castling_ | latched_) == 0;
  }

  void drop_quiet() {
    quiet_ = {};
    castling_ = 0;
    latched_ = latched_noisy_ ? latched_ : 0;
  }

  /// Keeps the captures of `victims` alone, and promotions. Returns the squares that it dropped.
  Bitboard keep_captures_of(Bitboard victims) {
    const Bitboard before = any_of(noisy_);
    const Bitboard promotions = noisy_[0] & kBackRanks;
    for (Bitboard& plane : noisy_) {
      plane &= victims;
    }
    noisy_[0] |= promotions;
    return before & ~any_of(noisy_);
  }

  /// Drops the captures that give a piece for a pawn, or a queen for a piece, where a pawn retakes.
  void drop_pawn_guarded_captures(const Position& board) {
    const Bitboard guarded = pawn_cover(board, !board.mover());
    const Bitboard pawns = guarded & board.pieces(Pawn);
    noisy_[Knight - Pawn] &= ~pawns;
    noisy_[Bishop - Pawn] &= ~pawns;
    noisy_[Rook - Pawn] &= ~guarded | board.straight_sliders();
    noisy_[Queen - Pawn] &= ~guarded | board.pieces(Queen);
  }

  /// Drops the captures of a cheaper man who is defended, where no other kind joins in.
  void drop_lone_captures(const Position& board) {
    Bitboard reached = 0;
    Bitboard shared = 0;
    for (const Bitboard plane : noisy_) {
      shared |= reached & plane;
      reached |= plane;
    }
    const Bitboard pawns = board.pieces(Pawn);
    const Bitboard suspects = ((noisy_[Knight - Pawn] | noisy_[Bishop - Pawn]) & pawns) |
                              (noisy_[Rook - Pawn] & ~board.straight_sliders()) |
                              (noisy_[Queen - Pawn] & ~board.pieces(Queen));
    Bitboard losing = 0;
    for (const Square target : Squares(suspects & ~shared)) {
      losing |= board.attackers(!board.mover(), target, board.occupied()) != 0 ? bit(target) : 0;
    }
    for (Bitboard& plane : noisy_) {
      plane &= ~losing;
    }
  }

  /// Checks-only mode. What is left may check: the scan after each move has the last word.
  void keep_checks(const Position& board, bool noisy_too) {
    const CheckFlags checks(board);
    for (const Kind kind : {Pawn, Knight, Bishop, Rook, Queen, King}) {
      if ((board.pieces(board.mover(), kind) & checks.discoverers()) == 0) {
        const Bitboard special = kind == Pawn ? kBackRanks | ~board.occupied() : 0;
        noisy_[kind - Pawn] &= noisy_too ? checks.direct(kind) | special : ~Bitboard{0};
        quiet_[kind - Pawn] &= checks.direct(kind);
      }
    }
  }

  /// Whether `hint` is still to come. If no other move shares its kind and target, it is crossed
  /// off; otherwise a later pick finds it again.
  bool take_hint(const Position& board, Move hint, bool may_be_noisy) {
    const Square to = hint.to();
    const Kind kind = board.kind_at(hint.from());
    const bool promotes = kind == Pawn && contains(kBackRanks, to);
    if (!contains(board.pieces(board.mover()), hint.from()) ||
        (promotes ? hint.promotion() < Knight || hint.promotion() > Queen
                  : hint.promotion() != NoKind)) {
      return false;
    }
    if (kind == King && contains(castling_, to)) {
      castling_ ^= bit(to);
      return true;
    }
    Bitboard& noisy = noisy_[kind - Pawn];
    Bitboard& plane = may_be_noisy && contains(noisy, to) ? noisy : quiet_[kind - Pawn];
    const Bitboard able = contains(plane, to) ? aggressors(board, kind, to) : 0;
    plane ^= able == bit(hint.from()) && !promotes ? bit(to) : 0;
    return contains(able, hint.from());
  }

  /// In MVV-LVA order. There must be one.
  Move next_noisy(const Position& board, bool underpromotions) {
    if (latched_ == 0) {
      const Square target = first_of(board.mover(), best_victims(board));
      int plane = 0;
      while (!contains(noisy_[plane], target)) {
        ++plane;
      }
      noisy_[plane] ^= bit(target);
      latch(board, plane, target, true);
      promotion_ = plane == 0 && contains(kBackRanks, target) ? Queen : NoKind;
    }
    const Move move(first_of(board.mover(), latched_), target_, promotion_);
    if (underpromotions && promotion_ > Knight) {
      promotion_ = static_cast<Kind>(promotion_ - 1);
    } else {
      promotion_ = promotion_ == NoKind ? NoKind : Queen;
      latched_ ^= bit(move.from());
    }
    return move;
  }

  /// Castling, and then each square bids the best level among the kinds that reach it. There must
  /// be a move, and no noisy one.
  Pick next_quiet(const Position& board, const History::Levels& levels, Caution caution) {
    if (latched_ == 0 && castling_ != 0) {
      const Square rook = highest(castling_);
      castling_ ^= bit(rook);
      return {Move(board.king(board.mover()), rook), kUsualLevel};
    }
    if (latched_ == 0) {
      const Bitboard guarded = pawn_cover(board, !board.mover());
      const Bitboard safe = caution.pawn_threats ? ~guarded : ~Bitboard{0};
      Planes bidders = quiet_;
      const bool escaping = caution.escapes && keep_escapes(board, guarded, bidders);
      level_ = 0;
      for (const Planes& place : levels) {
        Planes higher = {bidders[0] & place[0]};
        for (std::size_t plane = 1; plane < higher.size(); ++plane) {
          higher[plane] = bidders[plane] & place[plane] & safe;
        }
        const bool any = any_of(higher) != 0;
        const Bitboard rest = any ? 0 : ~Bitboard{0};
        for (std::size_t plane = 0; plane < higher.size(); ++plane) {
          bidders[plane] = higher[plane] | (bidders[plane] & rest);
        }
        level_ = static_cast<std::uint8_t>(2 * level_ + (any ? 1 : 0));
      }
      level_ = escaping ? std::max<std::uint8_t>(level_, kUsualLevel) : level_;
      const Square target = first_of(board.mover(), any_of(bidders));
      int plane = 0;
      while (!contains(bidders[plane], target)) {
        ++plane;
      }
      quiet_[plane] ^= bit(target);
      latch(board, plane, target, false);
    }
    const Square from = first_of(board.mover(), latched_);
    latched_ ^= bit(from);
    return {Move(from, target_), level_};
  }

  /// For castling and hints, which no square bids for.
  static constexpr int kUsualLevel = 4;

 private:
  /// The card's scan finds the threats. The model puts that off, since most nodes never ask.
  static constexpr std::uint8_t kNotKnown = UINT8_MAX;

  static Bitboard any_of(const Planes& planes) {
    return planes[0] | planes[1] | planes[2] | planes[3] | planes[4] | planes[5];
  }

  /// The arbiters break ties by the protocol's ranking of the squares.
  static Square first_of(Color mover, Bitboard squares) {
    static constexpr auto kKeys = [] {
      std::array<std::array<std::uint16_t, 64>, 2> keys{};
      for (int place = 0; place < 64; ++place) {
        for (const Color color : {White, Black}) {
          const Square square = relative(color, wire::kSquareOrder[place]);
          keys[color][square] = static_cast<std::uint16_t>(64 * place + square);
        }
      }
      return keys;
    }();
    std::uint16_t least = UINT16_MAX;
    for (const Square square : Squares(squares)) {
      least = std::min(least, kKeys[mover][square]);
    }
    return least % 64;
  }

  [[nodiscard]] Bitboard best_victims(const Position& board) const {
    const Bitboard targets = any_of(noisy_);
    // A target that is empty and on no back rank is that of en passant.
    Bitboard best = targets & (board.pieces(Pawn) | ~(board.occupied() | kBackRanks));
    best = best != 0 ? best : targets;
    for (const Kind victim : {Knight, Bishop, Rook, Queen}) {
      const Bitboard dearer = targets & board.pieces(victim);
      best = dearer != 0 ? dearer : best;
    }
    return best;
  }

  /// A bit for the plane of each kind that a pawn attacks, and for a queen that anything attacks.
  /// The array's rays go through the mover's king.
  static std::uint8_t threatened_kinds(const Position& board, Bitboard guarded) {
    const Color us = board.mover();
    unsigned kinds = 0;
    for (const Kind kind : {Knight, Bishop, Rook}) {
      kinds |= (board.pieces(us, kind) & guarded) != 0 ? 1U << (kind - Pawn) : 0;
    }
    const Bitboard blockers = board.occupied() ^ bit(board.king(us));
    for (const Square queen : Squares(board.pieces(us, Queen))) {
      kinds |= board.attackers(!us, queen, blockers) != 0 ? 1U << (Queen - Pawn) : 0;
    }
    return static_cast<std::uint8_t>(kinds);
  }

  /// Leaves the moves of the kinds under threat that no pawn punishes, unless there are none.
  bool keep_escapes(const Position& board, Bitboard guarded, Planes& bidders) {
    threatened_ = threatened_ == kNotKnown ? threatened_kinds(board, guarded) : threatened_;
    if (threatened_ == 0) {
      return false;
    }
    Planes escapes{};
    for (std::size_t plane = 0; plane < escapes.size(); ++plane) {
      escapes[plane] = (threatened_ >> plane & 1U) != 0 ? bidders[plane] & ~guarded : 0;
    }
    const bool any = any_of(escapes) != 0;
    bidders = any ? escapes : bidders;
    return any;
  }

  /// For a target that is in the kind's plane.
  [[nodiscard]] Bitboard aggressors(const Position& board, Kind kind, Square to) const {
    const Color us = board.mover();
    Bitboard able = board.pieces(us, kind);
    if (!several(able)) {
      return able;
    }
    if (kind != Pawn) {
      able &= piece_attacks(kind, to, board.occupied());
    } else if (to == board.en_passant()) {
      return board.en_passant_capturers();
    } else if (board.kind_at(to) != NoKind) {
      able &= pawn_attacks(!us, to);
    } else {
      return contains(able, to - forward(us)) ? bit(to - forward(us)) : bit(to - 2 * forward(us));
    }
    return (able & pinned_) == 0 ? able : able & (~pinned_ | line_through(board.king(us), to));
  }

  void latch(const Position& board, int plane, Square target, bool noisy) {
    latched_ = aggressors(board, static_cast<Kind>(Pawn + plane), target);
    target_ = static_cast<std::uint8_t>(target);
    latched_noisy_ = noisy;
  }

  // In the card these are one set of planes, which the board divides.
  Planes noisy_{};
  Planes quiet_{};
  Bitboard castling_ = 0;  ///< the rooks
  Bitboard pinned_ = 0;
  Bitboard latched_ = 0;  ///< the pieces still to move to `target_`
  std::uint8_t target_ = 0;
  std::uint8_t level_ = 0;
  std::uint8_t threatened_ = 0;
  Kind promotion_ = NoKind;
  bool latched_noisy_ = false;
};

/// With the flags that the board before it gives. Checks are found by the scan after it.
inline FlaggedMove flagged(const Position& board, Move move) {
  if (board.is_castling(move)) {
    return {move, FlaggedMove::kCastle};
  }
  if (move.to() == board.en_passant() && board.kind_at(move.from()) == Pawn) {
    return {move, FlaggedMove::kCapture | FlaggedMove::kEnPassant};
  }
  return {move, board.kind_at(move.to()) == NoKind ? 0 : FlaggedMove::kCapture};
}

/// A two-ply SEE, from the scan after a move: what it wins if the cheapest piece that is not
/// pinned takes back, and is taken in turn if it can be. Castling and promotions count as even.
inline int two_ply_exchange(const Position& before, FlaggedMove move, const Position& after) {
  if (move.castle() || move.move().promotion() != NoKind) {
    return 0;
  }
  const Square to = move.move().to();
  const Color them = after.mover();
  const int gain = kSeeValue[victim_of(before, move)];
  Bitboard takers = after.attackers(them, to, after.occupied());
  if (takers == 0) {
    return gain;
  }
  const Square king = after.king(them);
  if ((takers & (diagonals(king) | straights(king))) != 0) {
    takers &= ~blockers_for(after, king, !them) | line_through(king, to);
  }
  const bool defended = after.attackers(!them, to, after.occupied()) != 0;
  const int loss = kSeeValue[after.kind_at(to)];
  if (!defended) {
    return takers == 0 ? gain : gain - loss;
  }
  for (const Kind kind : {Pawn, Knight, Bishop, Rook, Queen}) {
    if ((takers & after.pieces(kind)) != 0) {
      return std::min(gain, gain - loss + kSeeValue[kind]);
    }
  }
  return gain;
}

}  // namespace quadrille::lane
