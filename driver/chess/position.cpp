#include "quadrille/position.hpp"

#include <string>

#include "chess/zobrist.hpp"
#include "quadrille/error.hpp"

namespace quadrille {
namespace {

Setup start_setup() {
  constexpr std::array kHomeRank = {Rook, Knight, Bishop, Queen, King, Bishop, Knight, Rook};
  Setup setup;
  for (const Color color : {White, Black}) {
    for (int file = 0; file < 8; ++file) {
      setup.kinds[relative(color, square_at(file, 0))] = kHomeRank[file];
      setup.kinds[relative(color, square_at(file, 1))] = Pawn;
    }
  }
  setup.black = rank_squares(Black, 0) | rank_squares(Black, 1);
  setup.castling_rooks = kBackRanks & (kFileA | kFileH);
  return setup;
}

const Position& start_position() {
  static const Position start(start_setup());
  return start;
}

void check_army(const Position& position, Color color) {
  const int kings = std::popcount(position.pieces(color, King));
  if (kings != 1) {
    throw InputError(color_name(color) + " has " +
                     (kings == 0 ? "no king" : std::to_string(kings) + " kings"));
  }
  const int men = std::popcount(position.pieces(color));
  if (men > wire::kMaxMen) {
    throw InputError(color_name(color) + " has " + std::to_string(men) + " men; the most is " +
                     std::to_string(wire::kMaxMen));
  }
}

void check_castling(const Position& position, Color color, Bitboard all_rooks) {
  const Bitboard home = rank_squares(color, 0);
  const Bitboard rooks = all_rooks & home;
  const Square king = position.king(color);
  const Bitboard a_side = bit(king) - 1;
  if (rooks != 0 && (!contains(home, king) || (rooks & ~position.pieces(color, Rook)) != 0 ||
                     several(rooks & a_side) || several(rooks & ~a_side))) {
    throw InputError(color_name(color) + "'s castling rights do not fit the king and rooks");
  }
}

}  // namespace

Bitboard Setup::pieces(Color color, Kind kind) const {
  Bitboard found = 0;
  for (const Square square : Squares(color == Black ? black : ~black)) {
    found |= kinds[square] == kind ? bit(square) : 0;
  }
  return found;
}

bool Setup::en_passant_fits() const {
  return en_passant >= 0 && en_passant < 64 && rank_of(relative(mover, en_passant)) == 5 &&
         contains(pieces(!mover, Pawn), en_passant - forward(mover)) &&
         kinds[en_passant] == NoKind && kinds[en_passant + forward(mover)] == NoKind;
}

Position::Position() : Position(start_position()) {}

Position::Position(const Setup& setup)
    : key_(setup.mover == Black ? kZobrist.black_moves : 0),
      halfmove_clock_(setup.halfmove_clock),
      fullmove_number_(setup.fullmove_number),
      mover_(setup.mover) {
  for (Square square = 0; square < 64; ++square) {
    if (setup.kinds[square] > King) {
      throw InputError("there is an unknown piece on " + square_name(square));
    }
    if (setup.kinds[square] != NoKind) {
      add(contains(setup.black, square) ? Black : White, setup.kinds[square], square);
    }
  }
  for (const Color color : {White, Black}) {
    check_army(*this, color);
    check_castling(*this, color, setup.castling_rooks);
  }
  if ((setup.castling_rooks & ~kBackRanks) != 0) {
    throw InputError("a castling rook is off its home rank");
  }
  if (const Bitboard stranded = pieces(Pawn) & kBackRanks; stranded != 0) {
    throw InputError("there is a pawn on " + square_name(lowest(stranded)) + ", a back rank");
  }
  if (attackers(mover_, king(!mover_), occupied()) != 0) {
    throw InputError(contains(king_attacks(king(White)), king(Black))
                         ? "the kings are next to each other"
                         : color_name(!mover_) + " is in check, but " + color_name(mover_) +
                               " is to move");
  }
  toggle_castling(setup.castling_rooks);
  if (setup.en_passant != kNoSquare) {
    if (!setup.en_passant_fits()) {
      throw InputError("no pawn has just crossed the en passant square");
    }
    offer_en_passant(setup.en_passant);
  }
}

inline void Position::add(Color color, Kind kind, Square square) {
  kinds_[kind - Pawn] ^= bit(square);
  colors_[color] ^= bit(square);
  key_ ^= kZobrist.pieces[color][kind][square];
  board_[square] = kind;
}

inline void Position::remove(Color color, Kind kind, Square square) {
  add(color, kind, square);  // sets and keys toggle
  board_[square] = NoKind;
}

inline void Position::toggle_castling(Bitboard rooks) {
  castling_rooks_ ^= rooks;
  for (const Square rook : Squares(rooks)) {
    key_ ^= kZobrist.rights[rook];
  }
}

inline void Position::offer_en_passant(Square crossed) {
  if (capturers_at(crossed) != 0) {
    en_passant_ = crossed;
    key_ ^= kZobrist.rights[crossed];
  }
}

Bitboard Position::capturers_at(Square crossed) const {
  const Bitboard victim = bit(crossed - forward(mover_));
  Bitboard capturers = 0;
  for (const Square from : Squares(pawn_attacks(!mover_, crossed) & pieces(mover_, Pawn))) {
    const Bitboard blockers = occupied() ^ bit(from) ^ bit(crossed) ^ victim;
    if ((attackers(!mover_, king(mover_), blockers) & ~victim) == 0) {
      capturers |= bit(from);
    }
  }
  return capturers;
}

std::uint64_t Position::likely_key_after(Move move) const {
  const auto& moved = kZobrist.pieces[mover_][board_[move.from()]];
  const Kind victim = board_[move.to()];
  return key_ ^ kZobrist.black_moves ^ moved[move.from()] ^ moved[move.to()] ^
         (victim == NoKind ? 0 : kZobrist.pieces[!mover_][victim][move.to()]);
}

void Position::pass() {
  if (en_passant_ != kNoSquare) {
    key_ ^= kZobrist.rights[en_passant_];
    en_passant_ = kNoSquare;
  }
  fullmove_number_ += mover_;
  mover_ = !mover_;
  key_ ^= kZobrist.black_moves;
  ++halfmove_clock_;
}

void Position::play(Move move) {
  const Color us = mover_;
  const Square from = move.from();
  const Square to = move.to();
  const Kind kind = board_[from];
  const Kind victim = board_[to];

  ++halfmove_clock_;
  if (is_castling(move)) {
    const CastlingSquares landing = castling_squares(from, to);
    remove(us, King, from);
    remove(us, Rook, to);
    add(us, King, landing.king);
    add(us, Rook, landing.rook);
  } else {
    if (victim != NoKind) {
      remove(!us, victim, to);
      halfmove_clock_ = 0;
    }
    remove(us, kind, from);
    add(us, move.promotion() == NoKind ? kind : move.promotion(), to);
  }
  toggle_castling(castling_rooks_ &
                  (bit(from) | bit(to) | (kind == King ? rank_squares(us, 0) : 0)));

  if (en_passant_ != kNoSquare) {
    if (kind == Pawn && to == en_passant_) {
      remove(!us, Pawn, to - forward(us));
    }
    key_ ^= kZobrist.rights[en_passant_];
    en_passant_ = kNoSquare;
  }

  mover_ = !us;
  key_ ^= kZobrist.black_moves;
  fullmove_number_ += us;
  if (kind == Pawn) {
    halfmove_clock_ = 0;
    if ((from ^ to) == 16) {
      offer_en_passant((from + to) / 2);
    }
  }
}

}  // namespace quadrille
