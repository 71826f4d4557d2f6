// The host's end of the wire: jobs to requests, and replies to jobs.
#pragma once

#include <span>
#include <vector>

#include "quadrille/deepen.hpp"
#include "quadrille/job.hpp"

namespace quadrille::wire {

/// A whole request or reply, header first.
using Packet = std::vector<Word>;
using PacketView = std::span<const Word>;

inline constexpr Word kOwnPiece = 8;     ///< added to the code of a piece of the mover's
inline constexpr Word kPresentFile = 8;  ///< added to a castling or en passant file

/// The value of a signed field, whose place in its word is `mask`.
constexpr int signed_field(Word field, Word mask) {
  const Word sign = 1U << (std::popcount(mask) - 1);
  return static_cast<int>(field ^ sign) - static_cast<int>(sign);
}

Packet encode_request(const GenerateJob& job, int tag);
Packet encode_request(const PerftJob& job, int tag);
Packet encode_request(const IdentifyJob& job, int tag);
Packet encode_request(const DeepenJob& job, int tag);
Packet encode_request(const ExchangeJob& job, int tag);
Packet encode_request(const NetworkJob& job, int tag);
Packet encode_abort(int tag);

/// Throws CardError, with the cure, unless a card's protocol version is this program's.
void require_version(int version);

/// Each fills in its job's reply and marks it done. Throws CardError if `reply` does not fit.
void decode_reply(PacketView reply, GenerateJob& job);
void decode_reply(PacketView reply, PerftJob& job);
void decode_reply(PacketView reply, IdentifyJob& job);
void decode_reply(PacketView reply, DeepenJob& job);
void decode_reply(PacketView reply, ExchangeJob& job);
void decode_reply(PacketView reply, NetworkJob& job);

}  // namespace quadrille::wire
