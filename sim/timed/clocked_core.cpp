#include "timed/clocked_core.hpp"

#include "clocked/core_model.hpp"
#include "protocol/table_limits.hpp"

namespace quadrille::timed {

lane::Shape shape_of(const BoardRevision& board) {
  return {.sdram_slots = board.sdram_mib * wire::kSdramSlotsAMebibyte};
}

std::unique_ptr<Core> clocked_core(const BoardRevision& board, lane::Shape shape) {
  return std::make_unique<ClockedCore<clocked::CoreModel>>(
      board, identity_of(board), shape,
      board.bulk_counter ? emulator::Leaves::Counted : emulator::Leaves::Made);
}

}  // namespace quadrille::timed
