#include "support/reference_card.hpp"

#include <algorithm>

#include "emulator/generator.hpp"
#include "emulator/perft.hpp"
#include "quadrille/error.hpp"

namespace quadrille::testing {
namespace {

using namespace wire;

std::optional<int> payload_words(Opcode opcode) {
  switch (opcode) {
    case Opcode::Identify:
    case Opcode::Abort: return 0;
    case Opcode::Generate: return GenerateRequest::kWords;
    case Opcode::Perft: return PerftRequest::kWords;
    default: return std::nullopt;
  }
}

bool arguments_fit(Opcode opcode, PacketView payload) {
  if (opcode == Opcode::Perft) {
    return payload[PerftRequest::kDepth] <= kMaxPerftDepth;
  }
  if (opcode != Opcode::Generate) {
    return true;
  }
  const auto range = RangeWord::unpack(payload[GenerateRequest::kRange]);
  return (payload[GenerateRequest::kRange] & RangeWord::kReserved) == 0 &&
         (payload[GenerateRequest::kHash] & HashWord::kReserved) == 0 &&
         (payload[GenerateRequest::kKillers] & KillerWord::kReserved) == 0 && range.mode <= 2 &&
         range.count >= 1 && range.count <= kMaxReplyMoves;
}

/// The mover becomes White.
std::optional<Position> read_position(PacketView payload) {
  const auto state = StateWord::unpack(payload[GenerateRequest::kState]);
  Setup setup;
  for (Square square = 0; square < 64; ++square) {
    const Word code =
        payload[GenerateRequest::kRanks + rank_of(square)] >> (4 * file_of(square)) & 15U;
    setup.kinds[square] = static_cast<Kind>(code & 7U);
    setup.black |= code != 0 && code < kOwnPiece ? bit(square) : 0;
  }
  const auto add_rook = [&](Word field, int rank) {
    setup.castling_rooks |=
        field >= kPresentFile ? bit(square_at(static_cast<int>(field & 7U), rank)) : 0;
  };
  add_rook(state.own_short, 0);
  add_rook(state.own_long, 0);
  add_rook(state.enemy_short, 7);
  add_rook(state.enemy_long, 7);
  if (state.en_passant >= kPresentFile) {
    setup.en_passant = square_at(static_cast<int>(state.en_passant & 7U), 5);
  }

  PerftJob job;
  try {
    job.position = Position(setup);
  } catch (const InputError&) {
    return std::nullopt;
  }
  // The words are valid if they are how that position is sent, or differ only in naming an en
  // passant file where no capture is legal.
  Packet again = encode_request(job, 0);
  if (setup.en_passant != kNoSquare) {
    again[1 + GenerateRequest::kState] |=
        payload[GenerateRequest::kState] & StateWord::kEnPassantMask;
  }
  return std::equal(again.begin() + 1, again.end() - 1, payload.begin())
             ? std::optional(job.position)
             : std::nullopt;
}

Packet answer_generate(const Position& position, PacketView payload, ReplyHeader& header) {
  const auto range = RangeWord::unpack(payload[GenerateRequest::kRange]);
  const auto killers = KillerWord::unpack(payload[GenerateRequest::kKillers]);
  GenerateJob job;
  job.position = position;
  job.mode = static_cast<Mode>(range.mode);
  job.skip = static_cast<int>(range.skip);
  job.count = static_cast<int>(range.count);
  job.hash_move = Move::from_bits(payload[GenerateRequest::kHash]);
  job.killers = {Move::from_bits(killers.first), Move::from_bits(killers.second)};
  emulator::generate(job);
  header.in_check = job.in_check ? 1 : 0;
  Packet words;
  for (const FlaggedMove move : job.moves()) {
    words.push_back(move.move().bits() | move.flags());
  }
  return words;
}

}  // namespace

std::optional<Packet> reference_reply(PacketView request) {
  const auto asked = RequestHeader::unpack(request[0]);
  const auto opcode = static_cast<Opcode>(asked.opcode);
  const PacketView payload = request.subspan(1);
  ReplyHeader header{.tag = asked.tag, .opcode = asked.opcode};
  const auto refuse = [&](Status status) {
    header.status = static_cast<Word>(status);
    return Packet{header.pack()};
  };

  const auto words = payload_words(opcode);
  if (!words) {
    return refuse(Status::BadOpcode);
  }
  if (std::ssize(payload) != *words || asked.length != payload.size()) {
    return refuse(Status::BadLength);
  }
  if ((request[0] & RequestHeader::kReserved) != 0 || !arguments_fit(opcode, payload)) {
    return refuse(Status::BadArgument);
  }
  if (opcode == Opcode::Abort) {
    return std::nullopt;
  }
  if (opcode == Opcode::Identify) {
    header.length = IdentifyReply::kWords;
    return Packet{header.pack()};
  }
  const auto position = read_position(payload);
  if (!position) {
    return refuse(Status::BadPosition);
  }

  Packet reply;
  if (opcode == Opcode::Generate) {
    reply = answer_generate(*position, payload, header);
  } else {
    const std::uint64_t leaves =
        emulator::perft(*position, static_cast<int>(payload[PerftRequest::kDepth]));
    reply = {static_cast<Word>(leaves), static_cast<Word>(leaves >> 32U)};
  }
  header.length = reply.size();
  reply.insert(reply.begin(), header.pack());
  return reply;
}

}  // namespace quadrille::testing
