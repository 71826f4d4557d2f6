// The card's end of the wire: requests to jobs, and jobs to replies.
#pragma once

#include <variant>

#include "protocol/codec.hpp"

namespace quadrille::emulator {

struct Abort {};
struct Refusal {
  Status status;
};

/// The mover of a position is always White, but in a deepen job, whose keys have colours.
struct Request {
  wire::RequestHeader header;
  std::variant<Refusal, Abort, IdentifyJob, GenerateJob, PerftJob, SearchJob, WeightsJob, DeepenJob,
               ExchangeJob, NetworkJob>
      job;
};

/// `packet` has at least a header. A job that `capabilities` leave out is refused.
Request decode_request(wire::PacketView packet, unsigned capabilities);

/// For a request whose job is done, or was refused.
wire::Packet encode_reply(const Request& request);

}  // namespace quadrille::emulator
