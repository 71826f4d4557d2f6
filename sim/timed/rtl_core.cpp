#include "rtl/rtl_card.hpp"
#include "timed/core.hpp"

#ifdef QUADRILLE_HAS_RTL
#include "Vcore.h"
#include "rtl/core_transport.hpp"
#endif

namespace quadrille::timed {

#ifdef QUADRILLE_HAS_RTL
namespace {

/// The clock stands still while the core owes no reply, since nothing in it changes then.
class RtlCore final : public Core {
 public:
  void accept(wire::Packet request, Clock now) override {
    const auto opcode = static_cast<wire::Opcode>(wire::RequestHeader::unpack(request[0]).opcode);
    now_ = std::max(now_, now);
    owed_ += opcode == wire::Opcode::Abort ? 0 : 1;
    core_.send(request);
  }

  [[nodiscard]] std::optional<Clock> due() const override {
    return owed_ > 0 ? std::optional(now_ + 1) : std::nullopt;
  }

  void step(std::vector<wire::Packet>& replies) override {
    const std::size_t before = replies.size();
    core_.tick(true, true, replies);
    owed_ -= replies.size() - before;
    ++now_;
  }

 private:
  CoreTransport<Vcore> core_;
  Clock now_ = 0;
  std::size_t owed_ = 0;
};

}  // namespace

std::unique_ptr<Core> rtl_core(const BoardRevision& board) {
  if (board.lanes != 1 || !board.search || !board.bulk_counter) {
    throw InputError("the simulated RTL is one lane with every option, and this board is not");
  }
  return std::make_unique<RtlCore>();
}
#else
std::unique_ptr<Core> rtl_core(const BoardRevision& /*board*/) { throw no_rtl_simulation(); }
#endif

}  // namespace quadrille::timed
