#include "support/reference_card.hpp"

#include "emulator/card_codec.hpp"

namespace quadrille::testing {

std::optional<wire::Packet> ReferenceCard::reply(wire::PacketView request) {
  const unsigned lacking = searches_ ? 0 : static_cast<unsigned>(Capability::Search);
  emulator::Request decoded =
      emulator::decode_request(request, card_.identity().capabilities & ~lacking);
  if (std::holds_alternative<emulator::Abort>(decoded.job)) {
    return std::nullopt;
  }
  std::visit(
      [&](auto& job) {
        if constexpr (requires { job.done; }) {
          card_.submit(job);
          card_.wait(job);
        }
      },
      decoded.job);
  wire::Packet reply = emulator::encode_reply(decoded);
  if (std::holds_alternative<IdentifyJob>(decoded.job)) {
    reply.resize(1);
  }
  return reply;
}

}  // namespace quadrille::testing
