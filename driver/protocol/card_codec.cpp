#include "protocol/card_codec.hpp"

#include <algorithm>

#include "protocol/records.hpp"
#include "quadrille/error.hpp"

namespace quadrille::wire {
namespace {

struct Form {
  int fewest_words, most_words;
};

std::optional<Form> form_of(Opcode opcode, unsigned capabilities) {
  const auto needs = [&](Capability capability, int words, int optional_words = 0) {
    return (capabilities & static_cast<unsigned>(capability)) != 0
               ? std::optional(Form{words, words + optional_words})
               : std::nullopt;
  };
  switch (opcode) {
    case Opcode::Identify:
    case Opcode::Abort: return Form{0, 0};
    case Opcode::Generate: return needs(Capability::Generate, GenerateRequest::kWords);
    case Opcode::Perft: return needs(Capability::Perft, PerftRequest::kWords);
    case Opcode::Deepen:
      return needs(Capability::Search, DeepenRequest::kWords, kMaxGameKeys + kMaxRootMoves / 2);
    case Opcode::Exchange:
      return needs(Capability::Search, ExchangeRequest::kWords, kMaxEntries * EntryLayout::kWords);
    case Opcode::LoadNetwork: return needs(Capability::Search, NetworkRequest::kWords);
  }
  return std::nullopt;
}

/// For a payload that is within its form.
bool has_whole_lists(Opcode opcode, PacketView payload) {
  if (opcode == Opcode::Deepen) {
    const auto root = RootWord::unpack(payload[DeepenRequest::kRoot]);
    return payload.size() == DeepenRequest::kWords + root.game_keys + (root.root_moves + 1) / 2;
  }
  return opcode != Opcode::Exchange ||
         (payload.size() - ExchangeRequest::kWords) % EntryLayout::kWords == 0;
}

std::optional<Position> read_position(PacketView payload, int halfmove_clock, Color mover) {
  const auto state = StateWord::unpack(payload[GenerateRequest::kState]);
  Setup setup;
  setup.halfmove_clock = halfmove_clock;
  setup.mover = mover;
  for (Square square = 0; square < 64; ++square) {
    const Word code =
        payload[GenerateRequest::kRanks + rank_of(square)] >> (4 * file_of(square)) & 15U;
    const Color owner = code >= kOwnPiece ? mover : !mover;
    setup.kinds[relative(mover, square)] = static_cast<Kind>(code & 7U);
    setup.black |= code != 0 && owner == Black ? bit(relative(mover, square)) : 0;
  }
  const auto add_rook = [&](Word field, int rank) {
    const Square rook = relative(mover, square_at(static_cast<int>(field & 7U), rank));
    setup.castling_rooks |= field >= kPresentFile ? bit(rook) : 0;
  };
  add_rook(state.own_short, 0);
  add_rook(state.own_long, 0);
  add_rook(state.enemy_short, 7);
  add_rook(state.enemy_long, 7);
  if (state.en_passant >= kPresentFile) {
    setup.en_passant = relative(mover, square_at(static_cast<int>(state.en_passant & 7U), 5));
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

/// Unpacks a payload's words, and notes any reserved bit.
class Fields {
 public:
  explicit Fields(PacketView payload) : payload_(payload) {}

  template <typename Layout>
  Layout at(int index) {
    clean_ = clean_ && (payload_[index] & Layout::kReserved) == 0;
    return Layout::unpack(payload_[index]);
  }
  std::array<Move, 2> killers(int index) {
    const auto word = at<KillerWord>(index);
    return {Move::from_bits(word.first), Move::from_bits(word.second)};
  }

  /// Adds the position, and gives the job or the reason to refuse it.
  template <typename SomeJob>
  decltype(Request::job) finish(SomeJob& job, int halfmove_clock = 0, Color mover = White) const {
    if (!clean_ || !job.in_range() || halfmove_clock > kFiftyMovePlies) {
      return Refusal{Status::BadArgument};
    }
    if constexpr (requires { job.position; }) {
      const auto position = read_position(payload_, halfmove_clock, mover);
      if (!position) {
        return Refusal{Status::BadPosition};
      }
      job.position = *position;
    }
    return job;
  }

 private:
  PacketView payload_;
  bool clean_ = true;
};

auto read_generate(PacketView payload) {
  Fields fields(payload);
  const auto range = fields.at<RangeWord>(GenerateRequest::kRange);
  GenerateJob job;
  job.mode = static_cast<Mode>(range.mode);
  job.skip = static_cast<int>(range.skip);
  job.count = static_cast<int>(range.count);
  job.hash_move = Move::from_bits(fields.at<HashWord>(GenerateRequest::kHash).move);
  job.killers = fields.killers(GenerateRequest::kKillers);
  return fields.finish(job);
}

auto read_perft(PacketView payload) {
  Fields fields(payload);
  PerftJob job;
  job.depth = static_cast<int>(fields.at<DepthWord>(PerftRequest::kDepth).depth);
  return fields.finish(job);
}

decltype(Request::job) read_deepen(PacketView payload) {
  Fields fields(payload);
  const auto root = fields.at<RootWord>(DeepenRequest::kRoot);
  const auto window = fields.at<WindowWord>(DeepenRequest::kWindow);
  const auto plan = fields.at<PlanWord>(DeepenRequest::kPlan);
  const auto method = fields.at<MethodWord>(DeepenRequest::kMethod);
  const PacketView rest = payload.subspan(DeepenRequest::kWords);
  DeepenJob job;
  job.alpha = signed_field(window.alpha, WindowWord::kAlphaMask);
  job.beta = signed_field(window.beta, WindowWord::kBetaMask);
  job.first_depth = static_cast<int>(plan.first_depth);
  job.last_depth = static_cast<int>(plan.last_depth);
  job.margin = static_cast<int>(plan.margin);
  job.contexts = static_cast<int>(plan.contexts);
  job.age = static_cast<int>(plan.age);
  job.techniques = method.techniques;
  job.purpose = static_cast<Purpose>(method.purpose);
  job.grade_draws = method.grade_draws != 0;
  job.forget = method.forget != 0;
  job.weights_id = payload[DeepenRequest::kWeights];
  job.node_limit = payload[DeepenRequest::kNodes];
  job.game_keys.assign(rest.begin(), rest.begin() + root.game_keys);
  RecordReader records(rest.subspan(root.game_keys));
  job.root_moves = records.moves(static_cast<int>(root.root_moves));
  if (!records.ended_well()) {
    return Refusal{Status::BadArgument};
  }
  auto read = fields.finish(job, static_cast<int>(root.clock), static_cast<Color>(root.black));
  if (auto* const accepted = std::get_if<DeepenJob>(&read)) {
    const std::uint64_t high = payload[DeepenRequest::kKey + 1];
    accepted->salt = accepted->position.key() ^ (high << 32U | payload[DeepenRequest::kKey]);
  }
  return read;
}

decltype(Request::job) read_exchange(PacketView payload) {
  const PacketView rest = payload.subspan(ExchangeRequest::kWords);
  Fields fields(payload);
  const auto wish = fields.at<WishWord>(ExchangeRequest::kWish);
  ExchangeJob job;
  job.most_entries = static_cast<int>(wish.entries);
  job.entry_depth = static_cast<int>(wish.entry_depth);
  job.report_depth = static_cast<int>(wish.report_depth);
  RecordReader records(rest);
  std::generate_n(std::back_inserter(job.to_card), rest.size() / EntryLayout::kWords,
                  [&] { return records.entry(); });
  return records.ended_well() ? fields.finish(job) : Refusal{Status::BadArgument};
}

auto read_network(PacketView payload) {
  NetworkJob job;
  job.weights_id = payload[NetworkRequest::kWeights];
  job.part = static_cast<int>(payload[NetworkRequest::kPart]);
  std::ranges::copy(payload.subspan(NetworkRequest::kImage), job.image.begin());
  return Fields(payload).finish(job);
}

void append(const GenerateJob& job, ReplyHeader& header, Packet& reply) {
  header.in_check = job.in_check ? 1 : 0;
  for (const FlaggedMove move : job.moves()) {
    reply.push_back(move.move().bits() | move.flags());
  }
}

void append(const PerftJob& job, ReplyHeader& /*header*/, Packet& reply) {
  reply.insert(reply.end(), {static_cast<Word>(job.leaves), static_cast<Word>(job.leaves >> 32U)});
}

void append(const NetworkJob& /*job*/, ReplyHeader& /*header*/, Packet& /*reply*/) {}

void append(const DeepenJob& job, ReplyHeader& /*header*/, Packet& reply) {
  reply.push_back(job.nodes);
  append_report(reply, job.report);
}

void append(const ExchangeJob& job, ReplyHeader& /*header*/, Packet& reply) {
  reply.push_back(job.nodes);
  reply.push_back(TrafficWord{static_cast<Word>(job.from_card.size()),
                              static_cast<Word>(job.reports.size()), static_cast<Word>(job.offered)}
                      .pack());
  for (const TableEntry& entry : job.from_card) {
    append_entry(reply, entry);
  }
  for (const Report& report : job.reports) {
    append_report(reply, report);
  }
}

void append(const IdentifyJob& job, ReplyHeader& /*header*/, Packet& reply) {
  const auto word = [](int value) { return static_cast<Word>(value); };
  const Identity& card = job.identity;
  reply.insert(
      reply.end(),
      {word(kMagic), VersionWord{word(card.protocol_version), word(card.board)}.pack(),
       card.build_id, card.clock_khz,
       ShapeWord{word(card.lanes), word(card.contexts), card.capabilities}.pack(),
       LimitWord{word(card.max_perft_depth), word(card.max_reply_moves), word(card.queue_words)}
           .pack(),
       card.accepted, card.refused});
}

}  // namespace

Request decode_request(PacketView packet, unsigned capabilities) {
  const auto header = RequestHeader::unpack(packet[0]);
  const auto opcode = static_cast<Opcode>(header.opcode);
  const PacketView payload = packet.subspan(1);
  const auto form = form_of(opcode, capabilities);
  if (!form) {
    return {header, Refusal{Status::BadOpcode}};
  }
  if (header.length != payload.size() || std::ssize(payload) < form->fewest_words ||
      std::ssize(payload) > form->most_words || !has_whole_lists(opcode, payload)) {
    return {header, Refusal{Status::BadLength}};
  }
  if ((packet[0] & RequestHeader::kReserved) != 0) {
    return {header, Refusal{Status::BadArgument}};
  }
  switch (opcode) {
    case Opcode::Generate: return {header, read_generate(payload)};
    case Opcode::Perft: return {header, read_perft(payload)};
    case Opcode::Deepen: return {header, read_deepen(payload)};
    case Opcode::Exchange: return {header, read_exchange(payload)};
    case Opcode::LoadNetwork: return {header, read_network(payload)};
    case Opcode::Identify: return {header, IdentifyJob()};
    case Opcode::Abort: break;
  }
  return {header, Abort()};
}

Packet encode_reply(const Request& request) {
  ReplyHeader header{.tag = request.header.tag, .opcode = request.header.opcode};
  Packet reply(1);
  std::visit(
      [&](const auto& job) {
        if constexpr (requires { job.status; }) {
          header.status = static_cast<Word>(job.status);
        }
        if constexpr (requires { job.done; }) {
          if (job.status == Status::Ok) {
            append(job, header, reply);
          }
        }
      },
      request.job);
  header.length = reply.size() - 1;
  reply[0] = header.pack();
  return reply;
}

}  // namespace quadrille::wire
