#include "rtl/plain_rules.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>

namespace quadrille::testing {
namespace {

int sign(int value) { return std::clamp(value, -1, 1); }

View with_pieces_moved(View view, const PlainMove& move, Kind promotion) {
  const std::uint8_t piece = view.codes[move.from];
  Square landing = move.to;
  view.codes[move.from] = 0;
  if (move.castle) {
    view.codes[move.to] = 0;
    landing = move.to > move.from ? 6 : 2;
    view.codes[move.to > move.from ? 5 : 3] = wire::kOwnPiece + Rook;
  } else if (move.en_passant) {
    view.codes[move.to - 8] = 0;
  }
  view.codes[landing] = move.promotes ? wire::kOwnPiece + promotion : piece;
  if (move.from == view.own_king()) {
    view.state.own_king = landing;
  }
  return view;
}

bool may_castle(const View& view, Square king, Square rook) {
  const wire::Word right = rook > king ? view.state.own_short : view.state.own_long;
  if (king != view.own_king() || rook > 7 || right != wire::kPresentFile + rook) {
    return false;
  }
  const auto crosses = [](Square square, Square a, Square b) {
    return square >= std::min(a, b) && square <= std::max(a, b);
  };
  for (Square square = 0; square < 8; ++square) {
    const bool king_crosses = crosses(square, king, rook > king ? 6 : 2);
    const bool crossed = king_crosses || crosses(square, rook, rook > king ? 5 : 3);
    if ((crossed && square != king && square != rook && view.codes[square] != 0) ||
        (king_crosses && view.enemies_attacking(square) != 0)) {
      return false;
    }
  }
  return true;
}

std::optional<PlainMove> pseudo_legal(const View& view, Square from, Square to) {
  const Kind kind = view.kind(from);
  const PlainMove move = {from, to, view.own(to), kind == Pawn && to == view.en_passant(),
                          kind == Pawn && rank_of(to) == 7};
  bool possible = view.attacks(kind, true, from, to);
  if (move.castle) {
    possible = may_castle(view, from, to);
  } else if (kind == Pawn && view.codes[to] == 0 && !move.en_passant) {
    possible =
        to == from + 8 || (to == from + 16 && rank_of(from) == 1 && view.codes[from + 8] == 0);
  }
  return possible ? std::optional(move) : std::nullopt;
}

}  // namespace

View View::from_payload(wire::PacketView payload) {
  View view;
  view.state = wire::StateWord::unpack(payload[wire::GenerateRequest::kState]);
  for (Square square = 0; square < 64; ++square) {
    view.codes[square] =
        payload[wire::GenerateRequest::kRanks + rank_of(square)] >> (4 * file_of(square)) & 15U;
  }
  return view;
}

View View::of(const Position& position) {
  PerftJob job;
  job.position = position;
  const wire::Packet request = wire::encode_request(job, 0);
  return from_payload(wire::PacketView(request).subspan(1));
}

wire::Word View::rank_word(int rank) const {
  wire::Word word = 0;
  for (int file = 0; file < 8; ++file) {
    word |= wire::Word{codes[square_at(file, rank)]} << (4 * file);
  }
  return word;
}

Square View::en_passant() const {
  return state.en_passant == 0 ? kNoSquare : square_at(static_cast<int>(state.en_passant & 7U), 5);
}

bool View::attacks(Kind kind, bool own_side, Square from, Square to) const {
  const int files = file_of(to) - file_of(from);
  const int ranks = rank_of(to) - rank_of(from);
  switch (kind) {
    case Pawn: return std::abs(files) == 1 && ranks == (own_side ? 1 : -1);
    case Knight: return std::abs(files * ranks) == 2;
    case King: return std::max(std::abs(files), std::abs(ranks)) == 1;
    default: break;
  }
  const bool straight = files == 0 || ranks == 0;
  const bool diagonal = std::abs(files) == std::abs(ranks);
  const bool on_its_line = (straight && kind != Bishop) || (diagonal && kind != Rook);
  if (from == to || !on_its_line) {
    return false;
  }
  const int step = 8 * sign(ranks) + sign(files);
  Square square = from + step;
  while (square != to && codes[square] == 0) {
    square += step;
  }
  return square == to;
}

Bitboard View::enemies_attacking(Square square) const {
  Bitboard found = 0;
  for (Square from = 0; from < 64; ++from) {
    found |= enemy(from) && attacks(kind(from), false, from, square) ? bit(from) : 0;
  }
  return found;
}

bool View::is_king_blocker(Square square) const {
  View lifted = *this;
  lifted.codes[square] = 0;
  return (lifted.enemies_attacking(own_king()) & ~enemies_attacking(own_king())) != 0;
}

View View::flipped() const {
  View view;
  for (Square square = 0; square < 64; ++square) {
    view.codes[square ^ 56] = codes[square] == 0 ? 0 : codes[square] ^ wire::kOwnPiece;
  }
  view.state = {.own_short = state.enemy_short,
                .own_long = state.enemy_long,
                .enemy_short = state.own_short,
                .enemy_long = state.own_long,
                .own_king = state.enemy_king ^ 56U,
                .enemy_king = state.own_king ^ 56U};
  return view;
}

std::vector<PlainMove> plain_moves(const View& view) {
  std::vector<PlainMove> moves;
  for (Square from = 0; from < 64; ++from) {
    for (Square to = 0; view.own(from) && to < 64; ++to) {
      if (const auto move = pseudo_legal(view, from, to)) {
        const View after = with_pieces_moved(view, *move, Queen);
        if (after.enemies_attacking(after.own_king()) == 0) {
          moves.push_back(*move);
        }
      }
    }
  }
  return moves;
}

View make_move(const View& view, const PlainMove& move, Kind promotion) {
  View after = with_pieces_moved(view, move, promotion);
  for (wire::Word* right : {&after.state.own_short, &after.state.own_long}) {
    *right = move.from == view.own_king() || *right == wire::kPresentFile + move.from ? 0 : *right;
  }
  for (wire::Word* right : {&after.state.enemy_short, &after.state.enemy_long}) {
    *right = rank_of(move.to) == 7 && *right == wire::kPresentFile + file_of(move.to) ? 0 : *right;
  }
  after = after.flipped();
  if (view.kind(move.from) == Pawn && move.to == move.from + 16) {
    after.state.en_passant = wire::kPresentFile + file_of(move.to);
  }
  return after;
}

}  // namespace quadrille::testing
