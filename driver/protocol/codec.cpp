#include "protocol/codec.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "protocol/records.hpp"
#include "quadrille/error.hpp"

namespace quadrille::wire {
namespace {

Packet new_request(Opcode opcode, int tag, int words) {
  Packet packet(1 + words);
  packet[0] = RequestHeader{.tag = static_cast<Word>(tag),
                            .opcode = static_cast<Word>(opcode),
                            .length = static_cast<Word>(words)}
                  .pack();
  return packet;
}

Word file_field(Bitboard squares) {
  return squares == 0 ? 0 : kPresentFile + file_of(lowest(squares));
}

void write_position(const Position& position, std::span<Word> payload) {
  static_assert(PerftRequest::kState == GenerateRequest::kState &&
                PerftRequest::kRanks == GenerateRequest::kRanks &&
                DeepenRequest::kState == GenerateRequest::kState &&
                DeepenRequest::kRanks == GenerateRequest::kRanks);
  const Color us = position.mover();
  const auto rook = [&](Color color, bool h_side) {
    const Bitboard a_side = bit(position.king(color)) - 1;
    return file_field(position.castling_rooks() & position.pieces(color) &
                      (h_side ? ~a_side : a_side));
  };
  const Square en_passant = position.en_passant();
  payload[GenerateRequest::kState] =
      StateWord{.own_short = rook(us, true),
                .own_long = rook(us, false),
                .enemy_short = rook(!us, true),
                .enemy_long = rook(!us, false),
                .en_passant = file_field(en_passant == kNoSquare ? 0 : bit(en_passant)),
                .own_king = static_cast<Word>(relative(us, position.king(us))),
                .enemy_king = static_cast<Word>(relative(us, position.king(!us)))}
          .pack();
  for (const Square square : Squares(position.occupied())) {
    const Word code =
        position.kind_at(square) + (contains(position.pieces(us), square) ? kOwnPiece : 0);
    payload[GenerateRequest::kRanks + rank_of(relative(us, square))] |= code
                                                                        << (4 * file_of(square));
  }
}

Word hint(const Position& position, Move move) { return move.relative_to(position.mover()).bits(); }

Word killer_word(const Position& position, std::array<Move, 2> killers) {
  return KillerWord{hint(position, killers[0]), hint(position, killers[1])}.pack();
}

/// Checks the header against the request, and returns the payload.
PacketView open_reply(PacketView reply, Opcode opcode, int fewest, int most, Job& job) {
  if (reply.empty()) {
    throw CardError("the card sent an empty reply");
  }
  const auto header = ReplyHeader::unpack(reply[0]);
  const auto words = static_cast<int>(reply.size()) - 1;
  job.status = static_cast<Status>(header.status);
  const bool fits = job.status == Status::Ok ? words >= fewest && words <= most : words == 0;
  if (!fits || header.opcode != static_cast<Word>(opcode) ||
      static_cast<int>(header.length) != words) {
    throw CardError(fmt::format(
        "the card's reply does not fit its request: header {:#010x} with {} words after it",
        reply[0], words));
  }
  job.done = true;
  return reply.subspan(1);
}

void require_all_read(const RecordReader& records) {
  if (!records.ended_well()) {
    throw CardError("the card's reply does not hold the records that it counts");
  }
}

}  // namespace

Packet encode_request(const GenerateJob& job, int tag) {
  Packet packet = new_request(Opcode::Generate, tag, GenerateRequest::kWords);
  const auto payload = std::span(packet).subspan(1);
  write_position(job.position, payload);
  payload[GenerateRequest::kRange] = RangeWord{.skip = static_cast<Word>(job.skip),
                                               .count = static_cast<Word>(job.count),
                                               .mode = static_cast<Word>(job.mode)}
                                         .pack();
  payload[GenerateRequest::kHash] = HashWord{hint(job.position, job.hash_move)}.pack();
  payload[GenerateRequest::kKillers] = killer_word(job.position, job.killers);
  return packet;
}

Packet encode_request(const PerftJob& job, int tag) {
  Packet packet = new_request(Opcode::Perft, tag, PerftRequest::kWords);
  const auto payload = std::span(packet).subspan(1);
  write_position(job.position, payload);
  payload[PerftRequest::kDepth] = DepthWord{static_cast<Word>(job.depth)}.pack();
  return packet;
}

Packet encode_request(const IdentifyJob& /*job*/, int tag) {
  return new_request(Opcode::Identify, tag, 0);
}

Packet encode_request(const DeepenJob& job, int tag) {
  const auto word = [](auto value) { return static_cast<Word>(value); };
  const int extra = static_cast<int>(job.game_keys.size() + (job.root_moves.size() + 1) / 2);
  Packet packet = new_request(Opcode::Deepen, tag, DeepenRequest::kWords + extra);
  packet.resize(1 + DeepenRequest::kWords);
  const auto payload = std::span(packet).subspan(1);
  write_position(job.position, payload);
  payload[DeepenRequest::kRoot] =
      RootWord{.clock = word(std::min(job.position.halfmove_clock(), kFiftyMovePlies)),
               .black = word(job.position.mover()),
               .game_keys = word(job.game_keys.size()),
               .root_moves = word(job.root_moves.size())}
          .pack();
  const std::uint64_t key = job.position.key() ^ job.salt;
  payload[DeepenRequest::kKey] = word(key);
  payload[DeepenRequest::kKey + 1] = word(key >> 32U);
  payload[DeepenRequest::kWindow] = WindowWord{word(job.alpha), word(job.beta)}.pack();
  payload[DeepenRequest::kPlan] = PlanWord{word(job.first_depth), word(job.last_depth),
                                           word(job.margin), word(job.contexts), word(job.age)}
                                      .pack();
  payload[DeepenRequest::kMethod] =
      MethodWord{job.techniques, word(job.purpose), word(job.grade_draws), word(job.forget)}.pack();
  payload[DeepenRequest::kWeights] = job.weights_id;
  payload[DeepenRequest::kNodes] = job.node_limit;
  packet.insert(packet.end(), job.game_keys.begin(), job.game_keys.end());
  append_moves(packet, job.root_moves);
  return packet;
}

Packet encode_request(const ExchangeJob& job, int tag) {
  const int entries = static_cast<int>(job.to_card.size());
  Packet packet =
      new_request(Opcode::Exchange, tag, ExchangeRequest::kWords + entries * EntryLayout::kWords);
  packet.resize(1);
  packet.push_back(WishWord{static_cast<Word>(job.most_entries), static_cast<Word>(job.entry_depth),
                            static_cast<Word>(job.report_depth)}
                       .pack());
  for (const TableEntry& entry : job.to_card) {
    append_entry(packet, entry);
  }
  return packet;
}

Packet encode_request(const NetworkJob& job, int tag) {
  Packet packet = new_request(Opcode::LoadNetwork, tag, NetworkRequest::kWords);
  const auto payload = std::span(packet).subspan(1);
  payload[NetworkRequest::kWeights] = job.weights_id;
  payload[NetworkRequest::kPart] = static_cast<Word>(job.part);
  std::ranges::copy(job.image, payload.begin() + NetworkRequest::kImage);
  return packet;
}

Packet encode_abort(int tag) { return new_request(Opcode::Abort, tag, 0); }

void require_version(int version) {
  if (version != kProtocolVersion) {
    throw CardError(fmt::format(
        "the card speaks protocol version {}, and this program version {}: load a matching "
        "bitstream with 'quadrille flash BOARD'",
        version, kProtocolVersion));
  }
}

void decode_reply(PacketView reply, GenerateJob& job) {
  const PacketView payload = open_reply(reply, Opcode::Generate, 0, job.count, job);
  job.in_check = ReplyHeader::unpack(reply[0]).in_check != 0;
  job.found = 0;
  for (const Word word : payload) {
    job.storage[job.found++] = FlaggedMove(Move::from_bits(word).relative_to(job.position.mover()),
                                           word & ~MoveWord::kMoveMask);
  }
}

void decode_reply(PacketView reply, PerftJob& job) {
  const PacketView payload =
      open_reply(reply, Opcode::Perft, PerftReply::kWords, PerftReply::kWords, job);
  job.leaves = payload.empty() ? 0
                               : payload[PerftReply::kLeaves] |
                                     std::uint64_t{payload[PerftReply::kLeaves + 1]} << 32U;
}

void decode_reply(PacketView reply, NetworkJob& job) {
  open_reply(reply, Opcode::LoadNetwork, 0, 0, job);
}

void decode_reply(PacketView reply, DeepenJob& job) {
  const PacketView payload = open_reply(reply, Opcode::Deepen, DeepenReply::kWords, UINT8_MAX, job);
  job.nodes = 0;
  job.report = {};
  if (job.status == Status::Ok) {
    job.nodes = payload[DeepenReply::kNodes];
    RecordReader records(payload.subspan(DeepenReply::kReport));
    job.report = records.report();
    require_all_read(records);
  }
}

void decode_reply(PacketView reply, ExchangeJob& job) {
  const PacketView payload =
      open_reply(reply, Opcode::Exchange, ExchangeReply::kWords, UINT8_MAX, job);
  job.forget_reply();
  if (job.status == Status::Ok) {
    const auto traffic = TrafficWord::unpack(payload[ExchangeReply::kTraffic]);
    job.nodes = payload[ExchangeReply::kNodes];
    job.offered = static_cast<int>(traffic.offered);
    RecordReader records(payload.subspan(ExchangeReply::kWords));
    std::generate_n(std::back_inserter(job.from_card), traffic.entries,
                    [&] { return records.entry(); });
    std::generate_n(std::back_inserter(job.reports), traffic.reports,
                    [&] { return records.report(); });
    require_all_read(records);
  }
}

void decode_reply(PacketView reply, IdentifyJob& job) {
  // Every protocol version starts this reply with the magic and the version.
  const PacketView payload =
      open_reply(reply, Opcode::Identify, IdentifyReply::kVersion + 1, UINT8_MAX, job);
  if (job.status != Status::Ok) {
    return;
  }
  if (payload[IdentifyReply::kMagic] != static_cast<Word>(kMagic)) {
    throw CardError("the device is not a Quadrille card");
  }
  const auto version = VersionWord::unpack(payload[IdentifyReply::kVersion]);
  require_version(static_cast<int>(version.protocol));
  if (std::ssize(payload) < IdentifyReply::kWords) {
    throw CardError("the card's identity is cut short");
  }
  const auto shape = ShapeWord::unpack(payload[IdentifyReply::kShape]);
  const auto limits = LimitWord::unpack(payload[IdentifyReply::kLimits]);
  job.identity = {.protocol_version = kProtocolVersion,
                  .board = static_cast<int>(version.board),
                  .build_id = payload[IdentifyReply::kBuild],
                  .clock_khz = payload[IdentifyReply::kClock],
                  .lanes = static_cast<int>(shape.lanes),
                  .contexts = static_cast<int>(shape.contexts),
                  .capabilities = shape.capabilities,
                  .max_perft_depth = static_cast<int>(limits.perft_depth),
                  .max_reply_moves = static_cast<int>(limits.reply_moves),
                  .queue_words = static_cast<int>(limits.queue_words),
                  .accepted = payload[IdentifyReply::kAccepted],
                  .refused = payload[IdentifyReply::kRefused]};
}

}  // namespace quadrille::wire
