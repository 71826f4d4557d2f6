#include "rtl/rtl_card.hpp"
#include "timed/core.hpp"

#ifdef QUADRILLE_HAS_RTL
#include <verilated_syms.h>

#include <bit>

#include "Vcore.h"
#include "Vswept.h"
#include "rtl/core_transport.hpp"
#include "rtl/sdram_chip.hpp"
#include "timed/clocked_core.hpp"
#endif

namespace quadrille::timed {

#ifdef QUADRILLE_HAS_RTL
namespace {

/// As in qd_swept_core.sv.
constexpr int kSweptSlots = 1 << 22;

/// The one signal that core.vlt makes public.
const std::uint16_t* find_held_contexts(VerilatedContext& context) {
  for (const auto& [name, scope] : *context.scopeNameMap()) {
    if (const VerilatedVar* const held = scope->varFind("held_q")) {
      return static_cast<const std::uint16_t*>(held->datap());
    }
  }
  throw CardError("the simulated RTL does not show which contexts are held");
}

/// A Verilated core, with a model of the SDRAM if it has pins for one.
template <typename Model>
class RtlMachine {
 public:
  void send(wire::PacketView request) { core_.send(request); }

  void tick(bool offer, bool take, std::vector<wire::Packet>& replies) {
    if constexpr (requires(Model model) { model.sdram_command_o; }) {
      Model& pins = core_.core();
      const auto data = pins.sdram_drives_o != 0 ? std::optional(pins.sdram_data_o) : std::nullopt;
      pins.sdram_i =
          chip_.clock({pins.sdram_command_o, pins.sdram_bank_o, pins.sdram_address_o, data})
              .value_or(0);
    }
    core_.tick(offer, take, replies);
  }

  [[nodiscard]] int contexts_held() const { return std::popcount(*held_); }
  /// Every clock is simulated.
  [[nodiscard]] static std::int64_t rest() { return 0; }
  static void skip(std::int64_t /*clocks*/) {}

 private:
  CoreTransport<Model> core_;
  SdramChip chip_;
  const std::uint16_t* held_ = find_held_contexts(*core_.core().contextp());
};

}  // namespace

std::unique_ptr<Core> rtl_core(const BoardRevision& board) {
  if (board.lanes != 1 || !board.search || !board.bulk_counter) {
    throw InputError("the simulated RTL is one lane with every option, and this board is not");
  }
  const int slots = shape_of(board).sdram_slots;
  if (slots == 0) {
    return std::make_unique<ClockedCore<RtlMachine<Vcore>>>(board);
  }
  if (slots != kSweptSlots) {
    throw InputError("the simulated RTL has an SDRAM of 32 MiB or none, and this board has not");
  }
  return std::make_unique<ClockedCore<RtlMachine<Vswept>>>(board);
}
#else
std::unique_ptr<Core> rtl_core(const BoardRevision& /*board*/) { throw no_rtl_simulation(); }
#endif

}  // namespace quadrille::timed
