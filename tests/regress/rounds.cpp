#include "regress/rounds.hpp"

#include "emulator/job_search.hpp"
#include "eval/weights_file.hpp"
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
  Transaction& add(SomeJob job) {
    if constexpr (requires { job.weights_id; }) {
      job.weights_id = weights_id_;
    }
    return built.transactions.emplace_back(Transaction{wire::encode_request(job, 0)});
  }

  void load(const Weights& weights) {
    weights_id_ = weights.id();
    for (const WeightsJob& part : jobs_to_load(weights)) {
      add(part);
    }
  }

  void add_search(std::string_view fen, int deepest, int most_nodes) {
    add(sampler.search_job(parse_fen(fen).position, deepest, most_nodes));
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

void searches(Round& round) {
  Sampler& sampler = round.sampler;
  const int turn = round.built.seed / kRoundsInCycle % 3;
  round.load(turn == 0 ? shipped_weights().tables
                       : sampler.weights(turn == 1 ? 60 : Weight::kLimit));
  for (int job = 0; job < 400; ++job) {
    round.add(sampler.search_job(sampler.position(), 9, 600));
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
  round.load(shipped_weights().tables);
  for (int repeat = 0; repeat < 7; ++repeat) {
    for (const std::string_view fen : testing::kRuleCases) {
      round.add_search(fen, wire::kMaxSearchDepth, 1500);
    }
  }
}

void full_stacks(Round& round) {
  round.load(shipped_weights().tables);
  const TableEvaluator evaluator(shipped_weights().tables);
  const Position queens = parse_fen(testing::kAllQueens).position;
  for (int found = 0; found < 4;) {
    SearchJob job = round.sampler.search_job(queens, wire::kMaxSearchDepth, 2000);
    job.pruning = 0;
    emulator::JobSearch search(job, evaluator, [] {});
    search.run();
    if (search.deepest_ply() == wire::kMaxSearchPly) {
      round.add(job);
      ++found;
    }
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
  round.load(weights);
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
  for (std::size_t index = 1 + wire::PerftRequest::kDepth; index < request.size(); ++index) {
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
      SearchJob job;
      job.depth = 4;
      job.node_limit = 300;
      job.alpha = alpha;
      job.beta = alpha + 1;
      round.add(job);
    }
  }
}

/// A king alone has any evaluation that the weights give it, here on each side of every step of a
/// draw's grade, and of zero.
void draw_grades(Round& round) {
  for (const int sign : {1, -1}) {
    Weights weights;
    for (Square square = 0; square < 56; ++square) {
      const int value = sign * (square / 3 * wire::kDrawStep + square % 3 - 1);
      // The opening weight makes the mean a fraction.
      weights.squares[King - Pawn][square] = {static_cast<std::int16_t>(value + square % 2),
                                              static_cast<std::int16_t>(value)};
    }
    round.load(weights);
    for (Square square = 0; square < 52; ++square) {
      for (const Kind other : {NoKind, Knight, Pawn}) {
        Setup setup;
        setup.kinds[square] = setup.kinds[7] = King;
        setup.kinds[other == Pawn ? 53 : 62] = other;
        setup.black = bit(7);
        if (square != 7 && !contains(king_attacks(7), square)) {
          SearchJob job;
          job.position = Position(setup);
          job.grade_draws = true;
          round.add(job);
        }
      }
    }
  }
}

void extremes(Round& round) {
  full_stacks(round);
  SearchJob search;
  search.node_limit = 1;
  search.position.set_halfmove_clock(kFiftyMovePlies);
  edges_of(search, round);
  edges_of(GenerateJob(), round);
  mate_windows(round);
  largest_sums(round);
  draw_grades(round);
}

void aborts(Round& round) {
  Sampler& sampler = round.sampler;
  round.load(shipped_weights().tables);
  // Far above beta, this makes a null move at every other ply.
  SearchJob null_moves;
  null_moves.depth = wire::kMaxSearchDepth;
  null_moves.alpha = -2001;
  null_moves.beta = -2000;
  null_moves.pruning = static_cast<unsigned>(Pruning::NullMove);
  for (int job = 0; job < 800; ++job) {
    const Position position = sampler.position();
    PerftJob endless;
    endless.depth = wire::kMaxPerftDepth;
    const int kind = sampler.below(16);
    Transaction& transaction =
        kind == 0   ? round.add(endless)
        : kind == 1 ? round.add(null_moves)
        : kind < 5  ? round.add(sampler.perft_job(position, 2))
        : kind < 10 ? round.add(sampler.search_job(position, 6, 1 + sampler.below(40)))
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
    case 20:
    case 21:
    case 22:
    case 23: {
      SearchJob job = sampler.search_job(position, 3, kSearchNodes);
      job.weights_id = sampler.below(8) == 0 ? kWeightsId + 1 : kWeightsId;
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
  if (request.size() > wire::SearchRequest::kWords &&
      wire::RequestHeader::unpack(request[0]).opcode == static_cast<Word>(wire::Opcode::Search)) {
    request[1 + wire::SearchRequest::kBudget] &= ~wire::BudgetWord::kNodesMask | 31U;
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
  for (int index = 0; index < wire::kTagCount; ++index) {
    // A set of weights comes now and then, among the other jobs.
    const int part = index % 200 / 2;
    const bool loads = index % 2 == 0 && part < wire::kWeightParts;
    Packet request = any_request(sampler);
    if (loads) {
      WeightsJob job = jobs_to_load(sampler.weights(Weight::kLimit))[part];
      job.weights_id = kWeightsId;
      request = wire::encode_request(job, 0);
    }
    if (sampler.below(loads ? 500 : 100) < percent_malformed) {
      corrupt(request, sampler);
    }
    mixed.transactions.push_back({request});
  }
  return mixed;
}

}  // namespace quadrille::regress
