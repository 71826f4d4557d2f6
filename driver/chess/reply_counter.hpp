// The square array's scan, with a set of squares for each wire. It has no branches and no tables,
// so it runs on as many positions at once as a vector holds.
#pragma once

#include "chess/siblings.hpp"

namespace quadrille {

/// `Isa` has a `Vector` of 64-bit lanes; `tally(v)`, which counts bits in a form that can be added
/// up to 31 times; and `total(v)`, which turns such a sum into one count a lane. Declare it in an
/// unnamed namespace, so that code for different instruction sets is never merged.
template <typename Isa>
class ReplyCounter {
 public:
  static std::uint64_t count(const Siblings& siblings) {
    Vector sum{};
    for (int first = 0; first < siblings.count; first += kLanes) {
      Vector move;
      __builtin_memcpy(&move, &siblings.moves[first], sizeof move);
      sum += replies(siblings, move) & any(move);
    }
    std::uint64_t total = 0;
    for (int lane = 0; lane < kLanes; ++lane) {
      total += sum[lane];
    }
    return total;
  }

 private:
  using Vector = typename Isa::Vector;
  using Set = Siblings::Set;
  static constexpr int kLanes = sizeof(Vector) / sizeof(Set);
  static constexpr Set kFileA = 0x0101010101010101;
  static constexpr Set kThirdRank = Set{0xff} << 16U;
  static constexpr Set kLastRank = Set{0xff} << 56U;

  /// All ones in the lanes that are not empty.
  [[gnu::always_inline]] static Vector any(Vector set) { return Vector(set != 0); }

  template <int Squares>
  [[gnu::always_inline]] static Vector shift(Vector set) {
    if constexpr (Squares > 0) {
      return set << Squares;
    } else {
      return set >> -Squares;
    }
  }

  /// The squares that a step of `files` files can land on without wrapping.
  static constexpr Set landing(int files) {
    return kFileA * (files >= 0 ? 0xffU & (0xffU << files) : 0xffU >> -files);
  }

  template <int Files, int Ranks>
  [[gnu::always_inline]] static Vector step(Vector set) {
    return shift<8 * Ranks + Files>(set) & landing(Files);
  }

  /// Up to and including the first square that is not `clear`, by Kogge-Stone doubling.
  template <int Files, int Ranks>
  [[gnu::always_inline]] static Vector slide(Vector set, Vector clear) {
    constexpr int kStep = 8 * Ranks + Files;
    clear &= landing(Files);
    set |= clear & shift<kStep>(set);
    clear &= shift<kStep>(clear);
    set |= clear & shift<2 * kStep>(set);
    clear &= shift<2 * kStep>(clear);
    set |= clear & shift<4 * kStep>(set);
    return step<Files, Ranks>(set);
  }

  [[gnu::always_inline]] static Vector knight_attacks(Vector knights) {
    const Vector near = step<1, 0>(knights) | step<-1, 0>(knights);
    const Vector far = step<2, 0>(knights) | step<-2, 0>(knights);
    return near << 16U | near >> 16U | far << 8U | far >> 8U;
  }

  [[gnu::always_inline]] static Vector king_attacks(Vector king) {
    const Vector beside = step<1, 0>(king) | step<-1, 0>(king);
    return beside | (beside | king) << 8U | (beside | king) >> 8U;
  }

  struct Threats {
    Vector attacked, checkers;
  };

  /// Adds the threats along one axis, and returns the squares where they meet the king's sight.
  template <int Files, int Ranks>
  [[gnu::always_inline]] static Vector scan(Vector king, Vector sliders, Vector empty,
                                            Threats& threats) {
    const Vector out = slide<Files, Ranks>(sliders, empty);
    const Vector back = slide<-Files, -Ranks>(sliders, empty);
    const Vector sight_out = slide<Files, Ranks>(king, empty);
    const Vector sight_back = slide<-Files, -Ranks>(king, empty);
    // The king cannot hide behind itself.
    threats.attacked |=
        out | back | step<Files, Ranks>(out & king) | step<-Files, -Ranks>(back & king);
    threats.checkers |= (sight_out | sight_back) & sliders;
    return (out & sight_back) | (back & sight_out);
  }

  template <int Files, int Ranks>
  [[gnu::always_inline]] static Vector tally_slides(Vector sliders, Vector empty, Vector open) {
    return Isa::tally(slide<Files, Ranks>(sliders, empty) & open) +
           Isa::tally(slide<-Files, -Ranks>(sliders, empty) & open);
  }

  template <int Files, int Ranks>
  [[gnu::always_inline]] static Vector tally_hops(Vector knights, Vector open) {
    return Isa::tally(step<Files, Ranks>(knights) & open) +
           Isa::tally(step<-Files, -Ranks>(knights) & open);
  }

  [[gnu::always_inline]] static Vector replies(const Siblings& siblings, Vector move) {
    const Siblings::Army& ours = siblings.own;
    const Siblings::Army& theirs = siblings.enemy;
    const Vector from = move & theirs.all;
    const auto moved = [&](Set set) { return set ^ (move & any(from & set)); };
    const Vector own = ours.all & ~move;
    const Vector enemy = theirs.all ^ move;
    const Vector empty = ~(own | enemy);
    const Vector king = Vector{} | ours.king;

    const Vector pawns = moved(theirs.pawns);
    const Vector knights = moved(theirs.knights);
    const Vector diagonal = moved(theirs.diagonal);
    const Vector straight = moved(theirs.straight);
    Threats threats = {.attacked = step<1, -1>(pawns) | step<-1, -1>(pawns) |
                                   knight_attacks(knights) | king_attacks(moved(theirs.king)),
                       .checkers = (pawns & (step<1, 1>(king) | step<-1, 1>(king))) |
                                   (knights & knight_attacks(king))};
    const Vector on_file = scan<0, 1>(king, straight, empty, threats);
    const Vector on_rank = scan<1, 0>(king, straight, empty, threats);
    const Vector on_rising = scan<1, 1>(king, diagonal, empty, threats);
    const Vector on_falling = scan<-1, 1>(king, diagonal, empty, threats);
    const Vector on_line = on_file | on_rank | on_rising | on_falling;

    const Vector checkers = threats.checkers;
    const Vector open =
        ~own & (~any(checkers) | checkers | (on_line & empty)) & ~any(checkers & (checkers - 1));
    const Vector free = own & ~on_line;
    const Vector along_file = free | (own & on_file);
    const Vector along_rising = free | (own & on_rising);
    const Vector along_falling = free | (own & on_falling);

    Vector tally = Isa::tally(king_attacks(king) & ~own & ~threats.attacked) +
                   tally_slides<0, 1>(along_file & ours.straight, empty, open) +
                   tally_slides<1, 0>((free | (own & on_rank)) & ours.straight, empty, open) +
                   tally_slides<1, 1>(along_rising & ours.diagonal, empty, open) +
                   tally_slides<-1, 1>(along_falling & ours.diagonal, empty, open);
    if (const Vector hoppers = free & ours.knights; ours.knights != 0) {
      tally += tally_hops<1, 2>(hoppers, open) + tally_hops<2, 1>(hoppers, open) +
               tally_hops<2, -1>(hoppers, open) + tally_hops<1, -2>(hoppers, open);
    }

    const Vector steps = (along_file & ours.pawns) << 8U & empty;
    const Vector pushes = (steps | ((steps & kThirdRank) << 8U & empty)) & open;
    const Vector toward_h = step<1, 1>(along_rising & ours.pawns) & enemy & open;
    const Vector toward_a = step<-1, 1>(along_falling & ours.pawns) & enemy & open;
    tally += Isa::tally(pushes) + Isa::tally(toward_h) + Isa::tally(toward_a);
    if ((ours.pawns & kLastRank >> 8U) != 0) {
      const Vector promotions = Isa::tally((pushes & kLastRank) | (toward_h & kLastRank) >> 8U |
                                           (toward_a & kLastRank) >> 16U);
      tally += promotions + promotions + promotions;
    }

    Vector count = Isa::total(tally);
    for (int side = 0; side < siblings.castling_count; ++side) {
      const Siblings::Castling& castling = siblings.castlings[side];
      const Vector obstacles =
          (castling.rook & ~free) | (castling.empty & ~empty) | (castling.safe & threats.attacked);
      count += ~any(obstacles) & 1U;
    }
    return count;
  }
};

}  // namespace quadrille
