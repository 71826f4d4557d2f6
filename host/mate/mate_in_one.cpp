#include "mate/mate_in_one.hpp"

#include "chess/check_flags.hpp"
#include "chess/stalemate.hpp"
#include "common/processor.hpp"

namespace quadrille::mate {

QUADRILLE_FOR_EACH_PROCESSOR bool has_mate_in_one(const Position& position, std::uint64_t& nodes) {
  const Legality rules(position);
  const CheckFlags checks(position);
  const Color us = position.mover();
  bool found = false;
  const auto try_move = [&](Move move) {
    if (!found) {
      ++nodes;
      found = is_checkmate(position.after(move));
    }
  };

#pragma GCC unroll 4
  for (const Kind kind : {Queen, Rook, Knight, Bishop}) {
    for (const Square from : Squares(position.pieces(us, kind))) {
      const Bitboard checking = checks.direct(kind) | checks.discovering(from);
      for (const Square to : Squares(rules.piece_targets(kind, from) & checking)) {
        try_move(Move(from, to));
      }
    }
  }
  for (const Square to : Squares(rules.king_targets(checks.discovering(rules.king())))) {
    try_move(Move(rules.king(), to));
  }

  // Promotions, en passant and castling are rare, so each is simply made.
  const Bitboard pawns = position.pieces(us, Pawn);
  const Bitboard among =
      (pawns & checks.discoverers()) != 0 ? ~Bitboard{0} : checks.direct(Pawn) | kBackRanks;
  for_each_pawn_move(rules.pawn_targets(pawns), us, among, [&](Square from, Square to) {
    // A rook or a bishop mates only where a queen does.
    try_move(Move(from, to, contains(kBackRanks, to) ? Queen : NoKind));
    if (contains(kBackRanks, to)) {
      try_move(Move(from, to, Knight));
    }
  });
  for (const Square from : Squares(position.en_passant_capturers())) {
    try_move(Move(from, position.en_passant()));
  }
  for (const Square rook : Squares(rules.castling_rooks())) {
    try_move(Move(rules.king(), rook));
  }
  return found;
}

}  // namespace quadrille::mate
