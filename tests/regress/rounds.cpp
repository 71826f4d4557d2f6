#include "regress/rounds.hpp"

#include "chess/move_generator.hpp"
#include "eval/weights_file.hpp"
#include "protocol/network_image.hpp"
#include "quadrille/draws.hpp"
#include "quadrille/fen.hpp"
#include "selftest/sampler.hpp"
#include "support/search_cases.hpp"

namespace quadrille::regress {
namespace {

using wire::Packet;
using wire::Word;

constexpr int kSearchNodes = 20;
constexpr std::uint32_t kWeightsId = 0xabcdef;

class Round {
 public:
  explicit Round(int seed) : sampler(seed), built{.seed = seed} {}

  template <typename SomeJob>
  Transaction& add(const SomeJob& job) {
    return built.transactions.emplace_back(Transaction{wire::encode_request(job, 0)});
  }

  Transaction& add(DeepenJob job) {
    job.weights_id = weights_id_;
    return add<DeepenJob>(job);
  }

  void load(const WeightSet& weights) {
    weights_id_ = weights.id();
    for (const NetworkJob& part : network_jobs(weights)) {
      add(part);
    }
  }

  void add_search(std::string_view fen, int deepest, int most_nodes) {
    add(sampler.deepen_job(parse_fen(fen).position, deepest, most_nodes));
  }

  Sampler sampler;
  Case built;

 private:
  std::uint32_t weights_id_ = 0;
};

void move_lists(Round& round) {
  for (int job = 0; job < 1500; ++job) {
    GenerateJob list = round.sampler.generate_job(round.sampler.position());
    if (job % 4 != 0) {
      list.mode = Mode::All;
      list.skip = 0;
      list.count = wire::kMaxReplyMoves;
    }
    round.add(list);
  }
}

void counts(Round& round) {
  // Each side has one move, for ever, so the deepest count fills the stack and still ends.
  PerftJob forced;
  forced.position = parse_fen("5b1k/4p1p1/4P1P1/8/8/1p1p4/1P1P4/K1B5 w - - 0 1").position;
  forced.depth = wire::kMaxPerftDepth;
  round.add(forced);
  for (int job = 0; job < 200; ++job) {
    round.add(round.sampler.perft_job(round.sampler.position(), 3));
  }
}

void load_any_network(Round& round) {
  const int turn = round.built.seed / kRoundsInCycle % 3;
  round.load(turn == 0 ? shipped_weights()
                       : round.sampler.network(turn == 1 ? 4 : Network::kMostWeight));
}

void searches(Round& round) {
  load_any_network(round);
  for (int job = 0; job < 80; ++job) {
    round.add(round.sampler.deepen_job(round.sampler.position(), 9, 600));
  }
}

/// Its entries are for positions that the search will meet, and are as often wrong as right.
ExchangeJob exchange_near(const Position& root, Sampler& sampler) {
  ExchangeJob job;
  job.most_entries = sampler.below(wire::kMaxEntries + 1);
  job.entry_depth = sampler.below(4);
  job.report_depth = sampler.below(4);
  for (int left = sampler.below(sampler.below(8) == 0 ? wire::kMaxEntries + 1 : 6); left > 0;
       --left) {
    Position position = root;
    Move move{};
    for (int plies = 1 + sampler.below(3); plies >= 0; --plies) {
      const std::vector<FlaggedMove> moves = legal_moves(position);
      move = moves.empty() ? Move{} : moves[sampler.below(static_cast<int>(moves.size()))].move();
      position = move && plies > 0 ? position.after(move) : position;
    }
    job.to_card.push_back({position.key(), move, sampler.below(400) - 200, sampler.below(8),
                           static_cast<Bound>(sampler.below(4))});
  }
  return job;
}

/// Their replies depend on every clock, so the model runs in lockstep.
void shared_searches(Round& round) {
  constexpr int kLoadingClocks = 15'000;
  Sampler& sampler = round.sampler;
  round.built.lockstep = true;
  load_any_network(round);
  for (int move = 0; move < 12; ++move) {
    DeepenJob job = sampler.deepen_job(sampler.position(), wire::kMaxDeepenDepth, 400);
    if (sampler.below(6) != 0) {
      job.purpose = Purpose::Shared;
      job.contexts = sampler.below(2) == 0 ? DeepenJob::kMostContexts : 1 + sampler.below(15);
      job.salt = 0;
      job.age = sampler.below(3);
      job.forget = sampler.below(10) == 0;
    }
    Transaction& search = round.add(job);
    search.delay = move == 0 ? kLoadingClocks : 0;
    if (sampler.below(3) == 0) {
      search.abort_after = sampler.below(12'000);
    }
    for (int left = 20; left > 0; --left) {
      round.add(exchange_near(job.position, sampler)).delay = sampler.below(1200);
    }
  }
}

/// Each has a black pawn that has just come to d5. A Position forgets that if no capture is legal,
/// but a card must work it out.
void en_passant_lines(Round& round) {
  for (const std::string_view fen :
       {"4k3/5b2/8/3pP3/8/1K6/8/8 w - -", "4k3/8/8/K2pP2r/8/8/8/8 w - -",
        "8/8/4k3/3pP3/8/1B6/8/4R1K1 w - -"}) {
    GenerateJob job;
    job.position = parse_fen(fen).position;
    round.add(job).request[1 + wire::GenerateRequest::kState] |=
        wire::StateWord{.en_passant = wire::kPresentFile + 3}.pack();
  }
}

void rare_rules(Round& round) {
  en_passant_lines(round);
  round.load(shipped_weights());
  for (int repeat = 0; repeat < 4; ++repeat) {
    for (const std::string_view fen : testing::kRuleCases) {
      round.add_search(fen, wire::kMaxDeepenDepth, 1000);
    }
  }
}

/// Only kings can move, so a search of the greatest depth goes straight to the last ply.
void full_stacks(Round& round) {
  for (const unsigned techniques : {0U, DeepenJob::kAllTechniques}) {
    DeepenJob job;
    job.position = parse_fen(testing::kRuleCases.back()).position;
    job.first_depth = job.last_depth = wire::kMaxDeepenDepth;
    job.techniques = techniques;
    job.node_limit = 400;
    round.add(job);
  }
}

/// One side can stand on all the best squares while the other stands on the worst.
void largest_sums(Round& round) {
  Weights weights;
  for (auto& table : weights.squares) {
    for (Square square = 0; square < 64; ++square) {
      const auto value =
          static_cast<std::int16_t>(file_of(square) < 4 ? Weight::kLimit : -Weight::kLimit - 1);
      table[square] = {value, static_cast<std::int16_t>(-1 - value)};
    }
  }
  round.load({weights, round.sampler.network(Network::kMostWeight).network});
  for (int repeat = 0; repeat < 4; ++repeat) {
    round.add_search("4nnkn/4pppp/4pppp/4nnnn/NNNN4/PPPP4/PPPP4/NKNN4 w - - 0 1", 4, 300);
    round.add_search("4nnkn/4pppp/4pppp/8/8/PPPP4/PPPP4/NKNN4 b - - 0 1", 4, 300);
    round.add_search("4bbkb/4pppp/4pppp/5nnn/NNN5/PPPP4/PPPP4/BKBB4 w - - 0 1", 4, 300);
  }
}

/// Each bit of each argument is flipped, and each half of its word goes one up and one down.
template <typename SomeJob>
void edges_of(const SomeJob& job, Round& round) {
  const Packet request = round.add(job).request;
  const std::size_t first = requires { job.position; }
  ? 1 + wire::PerftRequest::kDepth : 1;
  for (std::size_t index = first; index < request.size(); ++index) {
    const Word word = request[index];
    std::vector<Word> others = {word + 1, word - 1, word + 0x10000, word - 0x10000};
    for (int place = 0; place < 32; ++place) {
      others.push_back(word ^ 1U << place);
    }
    for (const Word other : others) {
      round.built.transactions.emplace_back(Transaction{request}).request[index] = other;
    }
  }
}

/// Pruning stops where scores become mates.
void mate_windows(Round& round) {
  for (const Score edge : {-kMateBound, kMateBound}) {
    for (Score alpha = edge - 2; alpha <= edge + 1; ++alpha) {
      DeepenJob job;
      job.last_depth = 4;
      job.node_limit = 300;
      job.alpha = alpha;
      job.beta = alpha + 1;
      round.add(job);
    }
  }
}

/// A king alone has any evaluation that the weights give it, here on each side of every step of a
/// draw's grade, and of zero. The one root move leads to that draw.
void draw_grades(Round& round) {
  const int sign = round.built.seed / kRoundsInCycle % 2 == 0 ? 1 : -1;
  Weights weights;
  for (Square square = 0; square < 56; ++square) {
    const int value = sign * (square / 3 * wire::kDrawStep + square % 3 - 1);
    // The opening weight makes the mean a fraction.
    weights.squares[King - Pawn][square] = {static_cast<std::int16_t>(value + square % 2),
                                            static_cast<std::int16_t>(value)};
  }
  round.load({weights});
  for (Square square = 0; square < 52; ++square) {
    Setup setup;
    setup.kinds[square] = setup.kinds[7] = King;
    setup.kinds[62] = Knight;
    setup.black = bit(7);
    if (square != 7 && !contains(king_attacks(7), square)) {
      DeepenJob job;
      job.position = Position(setup);
      job.root_moves = {Move(62, 47)};
      job.grade_draws = true;
      round.add(job);
    }
  }
}

/// No network is held yet, so a shared job is only checked, and a proof ends at its first node.
void edges(Round& round) {
  DeepenJob search;
  search.purpose = Purpose::Shared;
  search.contexts = DeepenJob::kMostContexts;
  search.node_limit = 1;
  search.position.set_halfmove_clock(kFiftyMovePlies);
  search.game_keys = {1};
  search.root_moves = {Move(8, 16), Move(9, 17), Move(10, 18)};
  edges_of(search, round);
  ExchangeJob exchange;
  exchange.to_card = {{.score = wire::kMaxTableScore}, {.score = -wire::kMaxTableScore}};
  edges_of(exchange, round);
  edges_of(GenerateJob(), round);
}

void extremes(Round& round) {
  edges(round);
  largest_sums(round);
  full_stacks(round);
  mate_windows(round);
  draw_grades(round);
}

/// An isolated job takes far longer to start.
DeepenJob mostly_a_proof(Sampler& sampler, const Position& position, int most_nodes) {
  DeepenJob job = sampler.deepen_job(position, 6, most_nodes);
  job.purpose =
      job.purpose == Purpose::Isolated && sampler.below(8) != 0 ? Purpose::Mate : job.purpose;
  return job;
}

void aborts(Round& round) {
  Sampler& sampler = round.sampler;
  round.load(shipped_weights());
  DeepenJob shared;
  shared.purpose = Purpose::Shared;
  shared.first_depth = shared.last_depth = wire::kMaxDeepenDepth;
  for (int job = 0; job < 500; ++job) {
    const Position position = sampler.position();
    PerftJob endless;
    endless.depth = wire::kMaxPerftDepth;
    shared.contexts = 1 + sampler.below(3);
    const int kind = sampler.below(16);
    Transaction& transaction =
        kind == 0   ? round.add(endless)
        : kind == 1 ? round.add(shared)
        : kind < 5  ? round.add(sampler.perft_job(position, 2))
        : kind < 10 ? round.add(mostly_a_proof(sampler, position, 1 + sampler.below(40)))
                    : round.add(sampler.generate_job(position));
    transaction.endless = kind < 2;
    if (transaction.endless || sampler.below(3) != 0) {
      transaction.abort_after = sampler.below(sampler.below(2) == 0 ? 200 : 1000);
    }
  }
}

Packet any_request(Sampler& sampler) {
  const Position position = sampler.position();
  switch (sampler.below(24)) {
    case 19: return wire::encode_request(exchange_near(position, sampler), 0);
    case 20:
    case 21:
    case 22:
    case 23: {
      DeepenJob job = mostly_a_proof(sampler, position, kSearchNodes);
      job.weights_id = kWeightsId;
      if (sampler.below(8) == 0) {
        job.purpose = Purpose::Isolated;
        ++job.weights_id;
      }
      return wire::encode_request(job, 0);
    }
    case 0: return wire::encode_request(IdentifyJob(), 0);
    case 1: return wire::encode_abort(0);
    case 2:
    case 3:
    case 4:
    case 5: return wire::encode_request(sampler.perft_job(position, 2), 0);
    default: return wire::encode_request(sampler.generate_job(position), 0);
  }
}

/// Some results are still valid.
void corrupt(Packet& request, Sampler& sampler) {
  const int size = static_cast<int>(request.size());
  Word& word = request[sampler.below(size)];
  switch (sampler.below(8)) {
    case 0: request.resize(1 + sampler.below(sampler.below(8) == 0 ? 3000 : 20), word); break;
    case 1: word = 2U * sampler.below(INT32_MAX); break;
    case 2: request[0] ^= 1U << sampler.below(32); break;
    case 3: word ^= Word(sampler.below(16)) << (4 * sampler.below(8)); break;
    case 4: word = word == 0 ? 0x22222222U | 0x88888888U * sampler.below(2) : word; break;
    case 5: request[std::min(1, size - 1)] ^= 1U << sampler.below(32); break;
    default: word ^= 1U << sampler.below(32); break;
  }
  // A valid but deep perft would take for ever.
  if (request.size() == 1 + wire::PerftRequest::kWords && request.back() <= wire::kMaxPerftDepth) {
    request.back() = std::min(request.back(), 2U);
  }
  // So would a search with no limit, and a shared one's reply would depend on the clock.
  using Layout = wire::DeepenRequest;
  if (request.size() > Layout::kWords &&
      wire::RequestHeader::unpack(request[0]).opcode == static_cast<Word>(wire::Opcode::Deepen)) {
    request[1 + Layout::kNodes] = 1 + request[1 + Layout::kNodes] % 32;
    if (wire::MethodWord::unpack(request[1 + Layout::kMethod]).purpose ==
        static_cast<Word>(Purpose::Shared)) {
      request[1 + Layout::kWeights] = ~kWeightsId;
    }
  }
}

void malformed_requests(Round& round) { round.built = mixed_requests(round.built.seed, 80); }

struct RoundKind {
  std::string_view name;
  void (*build)(Round&);
};

constexpr std::array<RoundKind, kRoundsInCycle> kKindsOfRound = {{
    {"malformed requests", malformed_requests},
    {"move lists", move_lists},
    {"malformed requests", malformed_requests},
    {"searches", searches},
    {"counts", counts},
    {"aborts", aborts},
    {"rare rules", rare_rules},
    {"extremes", extremes},
    {"malformed requests", malformed_requests},
    {"move lists", move_lists},
    {"shared searches", shared_searches},
}};

}  // namespace

Case round_of(int seed) {
  Round round(seed);
  kKindsOfRound[seed % kRoundsInCycle].build(round);
  return round.built;
}

std::string_view kind_of_round(int seed) { return kKindsOfRound[seed % kRoundsInCycle].name; }

Case mixed_requests(int seed, int percent_malformed) {
  Sampler sampler(seed);
  Case mixed = {.seed = seed};
  std::vector<NetworkJob> network = network_jobs(sampler.network(24));
  for (std::size_t part = 0; std::ssize(mixed.transactions) < wire::kTagCount;) {
    // The network comes among the first jobs, and a spoilt part is followed by the true one.
    const bool loads = part < network.size() && sampler.below(2) == 0;
    Packet request = any_request(sampler);
    if (loads) {
      network[part].weights_id = kWeightsId;
      request = wire::encode_request(network[part], 0);
    }
    if (sampler.below(loads ? 500 : 100) < percent_malformed) {
      corrupt(request, sampler);
    } else if (loads) {
      ++part;
    }
    mixed.transactions.push_back({request});
  }
  return mixed;
}

}  // namespace quadrille::regress
