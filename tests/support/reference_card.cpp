#include "support/reference_card.hpp"

#include "emulator/card_codec.hpp"
#include "emulator/emulator_card.hpp"

namespace quadrille::testing {

std::optional<wire::Packet> reference_reply(wire::PacketView request) {
  EmulatorCard card;
  emulator::Request decoded = emulator::decode_request(request, card.identity().capabilities);
  if (std::holds_alternative<emulator::Abort>(decoded.job)) {
    return std::nullopt;
  }
  std::visit(
      [&](auto& job) {
        if constexpr (requires { card.submit(job); }) {
          card.submit(job);
          card.wait(job);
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
