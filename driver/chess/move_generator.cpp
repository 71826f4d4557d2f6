#include "chess/move_generator.hpp"

#include <algorithm>
#include <utility>

#include "chess/check_flags.hpp"
#include "chess/legality.hpp"
#include "common/processor.hpp"

namespace quadrille {
namespace {

/// Fifteen queens in the open and a king that can castle both ways: more than any position has.
constexpr int kMostMoves = 15 * 27 + 10;

/// Each square's place in the protocol's ranking, for either mover.
constexpr auto kPlaces = [] {
  std::array<std::array<std::uint8_t, 64>, 2> places{};
  for (std::uint8_t place = 0; place < 64; ++place) {
    for (const Color color : {White, Black}) {
      places[color][relative(color, wire::kSquareOrder[place])] = place;
    }
  }
  return places;
}();

/// A move in the low half, under a key that sorts it.
using KeyedMove = std::uint64_t;

constexpr KeyedMove keyed(unsigned key, FlaggedMove move) {
  return KeyedMove{key} << 32U | std::bit_cast<wire::Word>(move);
}
constexpr FlaggedMove move_of(KeyedMove move) {
  return std::bit_cast<FlaggedMove>(static_cast<wire::Word>(move));
}

/// Works through the steps of the documented order, and stops once the job has all it asked for.
class Generator {
 public:
  explicit Generator(GenerateJob& job)
      : job_(job),
        position_(job.position),
        us_(position_.mover()),
        rules_(position_),
        checks_(position_),
        places_(kPlaces[us_]),
        next_(-job.skip) {}

  void run() {
    const bool quiets = job_.mode != Mode::Captures;
    offer_hint(job_.hash_move, true, quiets);
    if (!full() && !skip_noisy()) {
      offer_noisy();
    }
    if (quiets && !full()) {
      offer_hint(job_.killers[0], false, true);
      offer_hint(job_.killers[1], false, true);
    }
    if (quiets && !full()) {
      offer_castling();
      offer_quiets();
    }
    job_.in_check = rules_.in_check();
    job_.found = std::clamp(next_, 0, job_.count);
  }

 private:
  [[nodiscard]] bool full() const { return next_ >= job_.count; }

  void offer(FlaggedMove move) {
    const Move plain = move.move();
    if (plain == given_[0] || plain == given_[1] || plain == given_[2] ||
        (job_.mode == Mode::Checks && !move.check())) {
      return;
    }
    if (next_ >= 0 && next_ < job_.count) {
      job_.storage[next_] = move;
    }
    ++next_;
  }

  [[nodiscard]] Bitboard targets(Kind kind, Square from, Bitboard among) const {
    if (job_.mode == Mode::Checks) {
      among &= checks_.direct(kind) | checks_.discovering(from);
    }
    return kind == King ? rules_.king_targets(among) : rules_.piece_targets(kind, from) & among;
  }

  [[nodiscard]] bool is_legal(Move move) const {
    const Square from = move.from();
    const Square to = move.to();
    const Kind kind = position_.kind_at(from);
    const bool promotes = kind == Pawn && contains(kBackRanks, to);
    const Kind promotion = move.promotion();
    if (!contains(position_.pieces(us_), from) ||
        !(promotes ? promotion >= Knight && promotion <= Queen : promotion == NoKind)) {
      return false;
    }
    if (kind == Pawn) {
      const PawnTargets pawn = rules_.pawn_targets(bit(from));
      return to == position_.en_passant()
                 ? contains(position_.en_passant_capturers(), from)
                 : contains(pawn.steps | pawn.double_steps | pawn.toward_a | pawn.toward_h, to);
    }
    if (kind != King) {
      return contains(rules_.piece_targets(kind, from), to);
    }
    return contains(
        position_.is_castling(move) ? rules_.castling_rooks() : rules_.king_targets(bit(to)), to);
  }

  [[nodiscard]] FlaggedMove flag(Move move) const {
    const Square from = move.from();
    const Square to = move.to();
    const Kind kind = position_.kind_at(from);
    if (position_.is_castling(move)) {
      return {move,
              FlaggedMove::kCastle | checks_.by_making(move, castling_squares(from, to).rook)};
    }
    if (kind == Pawn && to == position_.en_passant()) {
      return {move, FlaggedMove::kCapture | FlaggedMove::kEnPassant | checks_.by_making(move, to)};
    }
    return {move, (position_.kind_at(to) != NoKind ? FlaggedMove::kCapture : 0) |
                      (move.promotion() != NoKind ? checks_.by_making(move, to)
                                                  : checks_.of_plain(kind, from, to))};
  }

  void offer_hint(Move hint, bool noisy, bool quiet) {
    if (hint && is_legal(hint)) {
      const FlaggedMove move = flag(hint);
      if (move.noisy() ? noisy : quiet) {
        offer(move);
        given_[hints_given_++] = hint;
      }
    }
  }

  /// If the job skips every noisy move, counts them without listing them, and returns true.
  bool skip_noisy() {
    if (next_ >= 0 || job_.mode != Mode::All || hints_given_ != 0) {
      return false;
    }
    const Bitboard enemies = position_.pieces(!us_);
    const PawnTargets pawns = rules_.pawn_targets(position_.pieces(us_, Pawn));
    int count = std::popcount(position_.en_passant_capturers());
    for (const Bitboard squares : {pawns.steps & kBackRanks, pawns.toward_a, pawns.toward_h}) {
      count += std::popcount(squares) + 3 * std::popcount(squares & kBackRanks);
    }
#pragma GCC unroll 5
    for (const Kind kind : {Knight, Bishop, Rook, Queen, King}) {
      for (const Square from : Squares(position_.pieces(us_, kind))) {
        count += std::popcount(targets(kind, from, enemies));
      }
    }
    if (next_ + count > 0) {
      return false;
    }
    next_ += count;
    return true;
  }

  /// There are few of these, so each is inserted in its place.
  void offer_noisy() {
    std::array<KeyedMove, kMostMoves> sorted;  // NOLINT(*-member-init): filled as it is used
    int count = 0;
    const auto insert = [&](Kind victim, Kind kind, FlaggedMove flagged) {
      const Move move = flagged.move();
      const unsigned key = (King - victim) << 18U | places_[move.to()] << 12U | kind << 9U |
                           places_[move.from()] << 3U | (King - move.promotion());
      const KeyedMove entry = keyed(key, flagged);
      int slot = count++;
      for (; slot > 0 && sorted[slot - 1] > entry; --slot) {
        sorted[slot] = sorted[slot - 1];
      }
      sorted[slot] = entry;
    };

    const auto insert_capture = [&](Kind kind, Square from, Square to) {
      insert(position_.kind_at(to), kind,
             {Move(from, to), FlaggedMove::kCapture | checks_.of_plain(kind, from, to)});
    };

    const Bitboard enemies = position_.pieces(!us_);
    for_each_pawn_move(rules_.pawn_targets(position_.pieces(us_, Pawn)), us_, enemies | kBackRanks,
                       [&](Square from, Square to) {
                         if (!contains(kBackRanks, to)) {
                           insert_capture(Pawn, from, to);
                           return;
                         }
                         for (const Kind promotion : {Queen, Rook, Bishop, Knight}) {
                           insert(position_.kind_at(to), Pawn, flag(Move(from, to, promotion)));
                         }
                       });
    for (const Square from : Squares(position_.en_passant_capturers())) {
      insert(Pawn, Pawn, flag(Move(from, position_.en_passant())));
    }
    // Most pieces have no capture. Dropping them first saves a badly predicted branch for each.
    std::array<Bitboard, 64> victims;  // NOLINT(*-member-init): filled as it is used
    Bitboard capturers = 0;
#pragma GCC unroll 5
    for (const Kind kind : {Knight, Bishop, Rook, Queen, King}) {
      for (const Square from : Squares(position_.pieces(us_, kind))) {
        victims[from] = targets(kind, from, enemies);
        capturers |= static_cast<Bitboard>(victims[from] != 0) << from;
      }
    }
    for (const Square from : Squares(capturers)) {
      for (const Square to : Squares(victims[from])) {
        insert_capture(position_.kind_at(from), from, to);
      }
    }
    for (int index = 0; index < count; ++index) {
      offer(move_of(sorted[index]));
    }
  }

  void offer_castling() {
    for (Bitboard rooks = rules_.castling_rooks(); rooks != 0; rooks ^= bit(highest(rooks))) {
      offer(flag(Move(rules_.king(), highest(rooks))));
    }
  }

  /// Removes and returns the square that ranks first.
  [[nodiscard]] Square take_first(Bitboard& squares) const {
    Square first = lowest(squares);
    for (const Square square : Squares(squares ^ bit(first))) {
      first = places_[square] < places_[first] ? square : first;
    }
    squares ^= bit(first);
    return first;
  }

  /// Lists the moves by aggressor, then does a stable counting sort by destination.
  void offer_quiets() {
    std::array<FlaggedMove, kMostMoves> listed;  // NOLINT(*-member-init): filled as it is used
    std::array<FlaggedMove, kMostMoves> sorted;  // NOLINT(*-member-init)
    std::array<std::uint16_t, 64> slots{};
    int count = 0;
    const auto list = [&](Kind kind, Square from, Square to) {
      listed[count++] = FlaggedMove(Move(from, to), checks_.of_plain(kind, from, to));
      ++slots[places_[to]];
    };

    const Bitboard empty = ~position_.occupied();
    for_each_pawn_move(rules_.pawn_targets(position_.pieces(us_, Pawn)), us_, empty & ~kBackRanks,
                       [&](Square from, Square to) { list(Pawn, from, to); });
#pragma GCC unroll 5
    for (const Kind kind : {Knight, Bishop, Rook, Queen, King}) {
      for (Bitboard pieces = position_.pieces(us_, kind); pieces != 0;) {
        const Square from = take_first(pieces);
        for (const Square to : Squares(targets(kind, from, empty))) {
          list(kind, from, to);
        }
      }
    }

    std::uint16_t before = 0;
    for (std::uint16_t& slot : slots) {
      before += std::exchange(slot, before);
    }
    for (int index = 0; index < count; ++index) {
      sorted[slots[places_[listed[index].move().to()]]++] = listed[index];
    }
    for (int index = 0; index < count; ++index) {
      offer(sorted[index]);
    }
  }

  GenerateJob& job_;
  const Position& position_;
  Color us_;
  Legality rules_;
  CheckFlags checks_;
  const std::array<std::uint8_t, 64>& places_;
  int next_;  ///< where in the reply the next move goes; negative while skipping
  std::array<Move, 3> given_{};
  int hints_given_ = 0;
};

}  // namespace

QUADRILLE_FOR_EACH_PROCESSOR void generate_moves(GenerateJob& job) {
  Generator(job).run();
  job.status = Status::Ok;
  job.done = true;
}

bool agrees_with_software(const GenerateJob& job) {
  GenerateJob expected = job;
  generate_moves(expected);
  return job.status == expected.status && job.in_check == expected.in_check &&
         std::ranges::equal(job.moves(), expected.moves());
}

std::vector<FlaggedMove> legal_moves(const Position& position) {
  std::vector<FlaggedMove> moves;
  GenerateJob job;
  job.position = position;
  do {
    generate_moves(job);
    moves.insert(moves.end(), job.moves().begin(), job.moves().end());
    job.skip += job.count;
  } while (job.found == job.count);
  return moves;
}

}  // namespace quadrille
