#include "syzygy/tables.hpp"

#include <tbprobe.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "chess/move_generator.hpp"
#include "chess/stalemate.hpp"
#include "os/mapped_files.hpp"

namespace quadrille::syzygy {
namespace {

Move move_of(unsigned result) {
  constexpr std::array kPromotions = {NoKind, Queen, Rook, Bishop, Knight};
  return {static_cast<Square>(TB_GET_FROM(result)), static_cast<Square>(TB_GET_TO(result)),
          kPromotions.at(TB_GET_PROMOTES(result))};
}

bool is_claimable(const Game& game, const Position& later) {
  return game.can_claim_in(later) && !is_checkmate(later);
}

/// `result` is Fathom's for the move, with the game's halfmove clock.
RankedMove ranked(const Game& game, unsigned result) {
  constexpr int kSure = 4000;  // beyond any distance
  const Position& root = game.position();
  const Position next = root.after(move_of(result));
  const auto wdl = static_cast<Wdl>(TB_GET_WDL(result));
  const int dtz = static_cast<int>(TB_GET_DTZ(result));
  if (is_checkmate(next)) {
    return {2 * kSure, Wdl::Win};
  }
  const auto claims = [&](FlaggedMove reply) {
    return is_claimable(game, next.after(reply.move()));
  };
  if (is_claimable(game, next) ||
      (wdl > Wdl::Draw && std::ranges::any_of(legal_moves(next), claims))) {
    return {0, Wdl::Draw};
  }
  // A table may round a distance down by a ply. And once a position has stood twice, the way to the
  // next capture or pawn move may lead through it.
  const bool zeroes = next.halfmove_clock() == 0;
  const bool in_time = zeroes || root.halfmove_clock() + dtz < kFiftyMovePlies;
  const bool sure = zeroes || (in_time && game.repeated().empty());
  const std::optional<Wdl> known = sure ? std::optional(wdl) : std::nullopt;
  switch (wdl) {
    case Wdl::Win: return {sure ? 2 * kSure : 2 * kSure - dtz, known};
    case Wdl::CursedWin: return {kSure - dtz, wdl};
    case Wdl::Draw: return {0, wdl};
    case Wdl::BlessedLoss: return {dtz - kSure, wdl};
    case Wdl::Loss: break;
  }
  // A loss on the hundredth ply may be a draw that was rounded.
  return {(in_time ? 0 : 1) - 2 * kSure, known};
}

/// Gives the most men in any table.
int load(const Folders& folders) {
  if (!tb_init(folders.path.c_str())) {
    throw std::bad_alloc();
  }
  return static_cast<int>(TB_LARGEST);
}

}  // namespace

Tables::Tables(const Folders& folders) : Prober(load(folders)) {}

/// Calls a probe of Fathom's with a position, and then with `more`.
template <typename Probe, typename... More>
unsigned Tables::call(Probe fathom, const Position& position, int clock, More... more) const {
  unsigned result = TB_RESULT_FAILED;
  const auto read = [&] {
    result = fathom(position.pieces(White), position.pieces(Black), position.pieces(King),
                    position.pieces(Queen), position.pieces(Rook), position.pieces(Bishop),
                    position.pieces(Knight), position.pieces(Pawn), clock, 0,
                    position.en_passant() == kNoSquare ? 0 : position.en_passant(),
                    position.mover() == White, more...);
  };
  const std::lock_guard lock(mutex_);
  was_cut_ = was_cut_ || !try_reading_mapped_files(std::ref(read));
  return result;
}

std::optional<Wdl> Tables::probe(const Position& position) const {
  const unsigned result = call(tb_probe_wdl, position, 0);
  return result == TB_RESULT_FAILED ? std::nullopt : std::optional(static_cast<Wdl>(result));
}

std::vector<RankedMove> Tables::rank(const Game& game, std::span<const Move> moves) const {
  std::array<unsigned, TB_MAX_MOVES> results{};
  const Position& root = game.position();
  // Beyond this, Fathom takes even a capture to come too late.
  const int clock = std::min(root.halfmove_clock(), kFiftyMovePlies - 1);
  if (moves.empty() || call(tb_probe_root, root, clock, results.data()) == TB_RESULT_FAILED) {
    return {};
  }
  std::vector<RankedMove> ranks;
  for (const Move move : moves) {
    ranks.push_back(ranked(game, *std::ranges::find(results, move, move_of)));
  }
  return ranks;
}

}  // namespace quadrille::syzygy
