#include "support/reference_card.hpp"

#include "emulator/emulator_card.hpp"
#include "protocol/card_codec.hpp"

namespace quadrille::testing {

std::optional<wire::Packet> reference_reply(wire::PacketView request) {
  EmulatorCard card;
  wire::Request decoded = wire::decode_request(request, card.identity().capabilities);
  if (std::holds_alternative<wire::Abort>(decoded.job)) {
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
  wire::Packet reply = wire::encode_reply(decoded);
  if (std::holds_alternative<IdentifyJob>(decoded.job)) {
    reply.resize(1);
  }
  return reply;
}

}  // namespace quadrille::testing
