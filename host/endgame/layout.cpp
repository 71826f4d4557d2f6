#include "endgame/layout.hpp"

#include <algorithm>

namespace quadrille::endgame {
namespace {

constexpr int kFlipFiles = 7;
constexpr int kFlipRanks = 56;

constexpr Square transposed(Square square) { return square_at(rank_of(square), file_of(square)); }

}  // namespace

Layout::Layout(const Material& material)
    : material_(material),
      men_(2 + static_cast<int>(material.men().size())),
      other_bits_(6 * material.men().size()),
      pawns_(material.has_pawns()),
      twins_(men_ == kMostMen && material.men()[0] == material.men()[1]),
      turns_(64 * 64) {
  std::ranges::copy(material.men(), places_.begin() + 2);
  number_king_pairs();
}

/// Of a pair's mirror images, the standard one has the lowest squares, the white king's first.
void Layout::number_king_pairs() {
  for (Square white = 0; white < 64; ++white) {
    for (const Square black : Squares(~king_attacks(white) ^ bit(white))) {
      const int flips =
          (file_of(white) > 3 ? kFlipFiles : 0) | (!pawns_ && rank_of(white) > 3 ? kFlipRanks : 0);
      const int flipped = 64 * (white ^ flips) + (black ^ flips);
      const int turned =
          pawns_ ? 64 * 64 : 64 * transposed(white ^ flips) + transposed(black ^ flips);
      const int standard = std::min(flipped, turned);
      if (standard == 64 * white + black) {
        turns_[standard].pair = pairs_++;
        kings_.push_back({white, black});
      }
      turns_[64 * white + black] = {turns_[standard].pair, static_cast<std::uint8_t>(flips),
                                    turned < flipped, turned == flipped};
    }
  }
}

inline Index Layout::others_index(const Placement& placement, int flips, bool transposes) const {
  const auto square = [&](int place) {
    const Square flipped = placement.squares[place] ^ flips;
    return transposes ? transposed(flipped) : flipped;
  };
  if (men_ < kMostMen) {
    return men_ == 2 ? 0 : square(2);
  }
  const Square first = square(2);
  const Square second = square(3);
  return twins_ && second < first ? 64 * second + first : 64 * first + second;
}

Index Layout::index(const Placement& placement) const {
  const Turn turn = turns_[64 * placement.squares[0] + placement.squares[1]];
  Index others = others_index(placement, turn.flips, turn.transposes);
  if (turn.on_diagonal) {
    others = std::min(others, others_index(placement, turn.flips, true));
  }
  return (placement.mover * pairs_ + turn.pair) << other_bits_ | others;
}

Index Layout::index(const Position& position) const {
  // The first man after the kings is White's.
  const Color white = men_ > 2 && position.pieces(White, places_[2].kind) == 0 ? Black : White;
  Placement placement = {.mover = position.mover() == white ? White : Black};
  Bitboard left = position.occupied();
  for (int place = 0; place < men_; ++place) {
    const auto [color, kind] = places_[place];
    const Square square = lowest(left & position.pieces(color == White ? white : !white, kind));
    left ^= bit(square);
    placement.squares[place] = relative(white, square);
  }
  return index(placement);
}

Placement Layout::placement(Index index) const {
  const Index row = index >> other_bits_;
  const Color mover = row < pairs_ ? White : Black;
  const auto [white, black] = kings_[row - mover * pairs_];
  Placement placement = {{white, black}, mover};
  for (int place = men_ - 1; place >= 2; --place, index /= 64) {
    placement.squares[place] = static_cast<Square>(index % 64);
  }
  return placement;
}

Bitboard Layout::occupied(const Placement& placement) const {
  Bitboard squares = 0;
  for (int place = 0; place < men_; ++place) {
    squares |= bit(placement.squares[place]);
  }
  return squares;
}

bool Layout::is_used(Index index) const {
  const Placement men = placement(index);
  const Bitboard blockers = occupied(men);
  for (int place = 2; place < men_; ++place) {
    const auto [color, kind] = places_[place];
    const Square from = men.squares[place];
    const Bitboard attacks =
        kind == Pawn ? pawn_attacks(color, from) : piece_attacks(kind, from, blockers);
    if ((kind == Pawn && contains(kBackRanks, from)) ||
        (color == men.mover && contains(attacks, men.squares[!color]))) {
      return false;
    }
  }
  return std::popcount(blockers) == men_ && this->index(men) == index;
}

Position Layout::position(Index index) const {
  const Placement men = placement(index);
  Setup setup = {.mover = men.mover};
  for (int place = 0; place < men_; ++place) {
    setup.kinds[men.squares[place]] = places_[place].kind;
    setup.black |= places_[place].color == Black ? bit(men.squares[place]) : 0;
  }
  return Position(setup);
}

bool Layout::allows_mirrored_moves(Square king) const {
  return !pawns_ && (file_of(king) == rank_of(king) || file_of(king) + rank_of(king) == 7);
}

}  // namespace quadrille::endgame
