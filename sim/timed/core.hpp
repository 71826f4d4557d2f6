// A card's core, as the platform drives it: by the clock, and with no link.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "boards/boards.hpp"
#include "lane/shape.hpp"
#include "protocol/codec.hpp"
#include "quadrille/timing.hpp"

namespace quadrille::timed {

class Core {
 public:
  using Clock = std::uint64_t;

  Core() = default;
  Core(const Core&) = delete;
  Core& operator=(const Core&) = delete;
  virtual ~Core() = default;

  /// `now` never falls, and never passes a clock that is `due`.
  virtual void accept(wire::Packet request, Clock now) = 0;
  /// When `step` must next be called; empty while there is nothing to do.
  [[nodiscard]] virtual std::optional<Clock> due() const = 0;
  /// Does what is due, and appends the replies that leave then.
  virtual void step(std::vector<wire::Packet>& replies) = 0;
  /// How long deepen jobs have held contexts, summed over the contexts.
  [[nodiscard]] virtual Seconds deepening() const { return {}; }
};

/// What the board's image says of itself, but for its build.
Identity identity_of(const BoardRevision& board);
/// The board's own, with its SDRAM.
lane::Shape shape_of(const BoardRevision& board);

/// For a board with no search: the emulator, which takes about as many clocks as the RTL would.
std::unique_ptr<Core> costed_core(const BoardRevision& board);
/// For a board with search: the model that is stepped clock by clock.
std::unique_ptr<Core> clocked_core(const BoardRevision& board, lane::Shape shape);
/// The Verilated RTL. Throws CardError if the build has no model with the board's shape.
std::unique_ptr<Core> rtl_core(const BoardRevision& board);

}  // namespace quadrille::timed
