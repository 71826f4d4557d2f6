#include "rtl/watched_rtl.hpp"

#include "protocol/wire_card.hpp"
#include "quadrille/error.hpp"
#include "rtl/core_transport.hpp"
#include "rtl/waveform.hpp"

namespace quadrille {
namespace {

class WatchedTransport final : public CoreTransport<Vwatched> {
 public:
  explicit WatchedTransport(const std::optional<TraceTarget>& trace,
                            const std::atomic<bool>* interrupted = nullptr)
      : interrupted_(interrupted) {
    if (trace) {
      waveform_.emplace(core(), *trace);
    }
  }

  void poll(std::vector<wire::Packet>& replies) override {
    if (interrupted_ != nullptr && *interrupted_) {
      throw CardError("interrupted");
    }
    if (waveform_ && waveform_->failure()) {
      throw CardError("cannot write the waveform: " + waveform_->failure().message());
    }
    CoreTransport::poll(replies);
  }

 private:
  const std::atomic<bool>* interrupted_;
  std::optional<Waveform> waveform_;
};

/// From a bit for each direction on each square, to a set of squares for each direction.
template <std::size_t kDirections, typename BySquare>
void gather(Color side, const BySquare& bits, std::array<Bitboard, kDirections>& sets) {
  for (std::size_t direction = 0; direction < kDirections; ++direction) {
    Bitboard squares = 0;
    for (Square square = 0; square < 64; ++square) {
      squares |= Bitboard{bits[square] >> direction & 1U} << square;
    }
    sets[(side == White ? direction : 12 - direction) % kDirections] = turned(side, squares);
  }
}

/// The array has the side whose scan it is playing up the board.
void read_scan(const Vwatched& core, unsigned stages, Color side, ArrayView::Scan& scan) {
  if (contains(stages, 7)) {
    gather(side, core.threats_7_o, scan.threats);
    gather(side, core.sights_7_o, scan.sights);
  }
  if (contains(stages, 8)) {
    gather(side, core.reaches_8_o, scan.reaches);
    gather(side, core.lines_8_o, scan.lines);
    scan.attacked = turned(side, core.attacked_8_o);
    scan.checkers = turned(side, core.checkers_8_o);
  }
}

void read_signals(const Vwatched& core, const Position& position, ArrayView& view) {
  const Color us = position.mover();
  const Bitboard own = position.pieces(us);
  read_scan(core, core.scanning_enemy_o, !us, view.enemy);
  read_scan(core, core.scanning_root_o, us, view.mover);
  if (contains(core.scanning_enemy_o, 9)) {
    view.checking_squares = turned(us, core.check_square_9_o) & ~own;
    view.discoverers = turned(us, core.check_square_9_o) & own;
  }
  if (contains(core.scanning_root_o, 11)) {
    view.pinned = turned(us, core.by_piece_11_o) & own;
    view.targets = turned(us, core.by_piece_11_o | core.by_king_11_o) & ~own;
  }
}

std::unique_ptr<Card> open_traced_card(const TraceTarget& target,
                                       const std::atomic<bool>& interrupted) {
  return std::make_unique<WireCard>(std::make_unique<WatchedTransport>(target, &interrupted));
}

ArrayView watch_array(const Position& position, const std::optional<TraceTarget>& trace) {
  ArrayView view;
  auto transport = std::make_unique<WatchedTransport>(trace);
  Simulated<Vwatched>& core = transport->core();
  core.after_edge = [&, record = core.after_edge] {
    read_signals(core, position, view);
    if (record) {
      record();
    }
  };
  WireCard card(std::move(transport));
  GenerateJob job;
  job.position = position;
  do {
    job.skip = static_cast<int>(view.moves.size());
    card.run(job);
    view.moves.insert(view.moves.end(), job.moves().begin(), job.moves().end());
  } while (job.found == job.count);
  return view;
}

}  // namespace

const WatchedRtl quadrille_watched_rtl = {open_traced_card, watch_array};

}  // namespace quadrille
