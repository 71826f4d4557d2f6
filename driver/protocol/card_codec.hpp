// The card's end of the wire: requests to jobs, and jobs to replies.
#pragma once

#include <variant>

#include "protocol/codec.hpp"

namespace quadrille::wire {

struct Abort {};
struct Refusal {
  Status status;
};

/// The mover of a position is always White, but in a deepen job, whose keys have colours.
struct Request {
  RequestHeader header;
  std::variant<Refusal, Abort, IdentifyJob, GenerateJob, PerftJob, DeepenJob, ExchangeJob,
               NetworkJob>
      job;
};

/// `packet` has at least a header. A job that `capabilities` leave out is refused.
Request decode_request(PacketView packet, unsigned capabilities);

/// For a request whose job is done, or was refused.
Packet encode_reply(const Request& request);

}  // namespace quadrille::wire
