#include "chess/perft.hpp"

#include <algorithm>

#include "chess/legality.hpp"
#include "common/processor.hpp"

namespace quadrille {
namespace {

/// Calls `plain(from, targets)` and `plain_pawns(targets, step)` for the moves that Siblings can
/// hold, and `special(move)` for each of the rest.
template <typename Plain, typename PlainPawns, typename Special>
[[gnu::always_inline]] inline void for_each_move(const Position& position, Plain plain,
                                                 PlainPawns plain_pawns, Special special) {
  const Legality rules(position);
  const Color us = position.mover();
#pragma GCC unroll 4
  for (const Kind kind : {Knight, Bishop, Rook, Queen}) {
    for (const Square from : Squares(position.pieces(us, kind))) {
      plain(from, rules.piece_targets(kind, from));
    }
  }
  plain(rules.king(), rules.king_targets());

  const PawnTargets pawns = rules.pawn_targets(position.pieces(us, Pawn));
  const Bitboard enemy_pawns = position.pieces(!us, Pawn);
  const Bitboard beside_enemy = (enemy_pawns & ~kFileA) >> 1U | (enemy_pawns & ~kFileH) << 1U;
  plain_pawns(pawns.steps & ~kBackRanks, forward(us));
  plain_pawns(pawns.double_steps & ~beside_enemy, 2 * forward(us));
  plain_pawns(pawns.toward_a & ~kBackRanks, forward(us) - 1);
  plain_pawns(pawns.toward_h & ~kBackRanks, forward(us) + 1);

  for (const Square to : Squares(pawns.double_steps & beside_enemy)) {
    special(Move(to - 2 * forward(us), to));
  }
  if (((pawns.steps | pawns.toward_a | pawns.toward_h) & kBackRanks) != 0) {
    for_each_pawn_move(pawns, us, kBackRanks, [&](Square from, Square to) {
      for (const Kind promotion : {Queen, Rook, Bishop, Knight}) {
        special(Move(from, to, promotion));
      }
    });
  }
  for (const Square from : Squares(position.en_passant_capturers())) {
    special(Move(from, position.en_passant()));
  }
  for (const Square rook : Squares(rules.castling_rooks())) {
    special(Move(rules.king(), rook));
  }
}

QUADRILLE_FOR_EACH_PROCESSOR std::uint64_t one_ply(const Position& position) {
  std::uint64_t moves = 0;
  for_each_move(
      position, [&](Square /*from*/, Bitboard targets) { moves += std::popcount(targets); },
      [&](Bitboard targets, int /*step*/) { moves += std::popcount(targets); },
      [&](Move /*move*/) { ++moves; });
  return moves;
}

template <Color Viewer>
Siblings::Army army(const Position& position, Color color) {
  const auto part = [&](Bitboard set) { return turned(Viewer, set & position.pieces(color)); };
  return {.all = part(~Bitboard{0}),
          .pawns = part(position.pieces(Pawn)),
          .knights = part(position.pieces(Knight)),
          .diagonal = part(position.diagonal_sliders()),
          .straight = part(position.straight_sliders()),
          .king = part(position.pieces(King))};
}

template <Color Replier>
std::uint64_t two_plies_for(const Position& position, const LeafCounter& counter) {
  Siblings siblings;  // NOLINT(*-member-init): clearing the move list would double the cost
  siblings.own = army<Replier>(position, Replier);
  siblings.enemy = army<Replier>(position, !Replier);
  siblings.castling_count = 0;
  for (const Square rook : Squares(turned(Replier, position.castling_rooks()) & siblings.own.all)) {
    const auto path = Legality::castling_path(lowest(siblings.own.king), rook);
    // One move clears at most one square.
    if (!several(path.empty & (siblings.own.all | siblings.enemy.all))) {
      siblings.castlings[siblings.castling_count++] = {bit(rook), path.empty, path.safe};
    }
  }

  Bitboard* next = &siblings.moves[0];
  std::uint64_t leaves = 0;
  for_each_move(
      position,
      [&](Square from, Bitboard targets) {
        const Bitboard origin = bit(relative(Replier, from));
        for (Bitboard left = turned(Replier, targets); left != 0; left &= left - 1) {
          *next++ = origin | (left & -left);
        }
      },
      [&](Bitboard targets, int step) {
        for (Bitboard left = targets; left != 0; left &= left - 1) {
          *next++ = turned(Replier, (left & -left) | std::rotr(left & -left, step));
        }
      },
      [&](Move move) { leaves += one_ply(position.after(move)); });
  siblings.count = static_cast<int>(next - &siblings.moves[0]);
  std::fill_n(next, Siblings::kWidest, 0);
  return leaves + counter.count_replies(siblings);
}

QUADRILLE_FOR_EACH_PROCESSOR std::uint64_t two_plies(const Position& position,
                                                     const LeafCounter& counter) {
  return position.mover() == White ? two_plies_for<Black>(position, counter)
                                   : two_plies_for<White>(position, counter);
}

}  // namespace

const std::vector<LeafCounter>& leaf_counters() {
  static const std::vector<LeafCounter> counters = [] {
    std::vector<LeafCounter> usable;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
      usable.push_back({"avx2", count_replies_avx2});
    }
#endif
    usable.push_back({"portable", count_replies_portable});
    return usable;
  }();
  return counters;
}

std::uint64_t perft(const Position& position, int depth, const LeafCounter& counter) {
  if (depth == 2) {
    return two_plies(position, counter);
  }
  if (depth < 2) {
    return depth == 0 ? 1 : one_ply(position);
  }
  std::uint64_t leaves = 0;
  const auto descend = [&](Move move) {
    leaves += perft(position.after(move), depth - 1, counter);
  };
  for_each_move(
      position,
      [&](Square from, Bitboard targets) {
        for (const Square to : Squares(targets)) {
          descend(Move(from, to));
        }
      },
      [&](Bitboard targets, int step) {
        for (const Square to : Squares(targets)) {
          descend(Move(to - step, to));
        }
      },
      descend);
  return leaves;
}

}  // namespace quadrille
