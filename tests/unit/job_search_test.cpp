// What a search job means, on every card.
#include "emulator/job_search.hpp"

#include "chess/move_generator.hpp"
#include "eval/weights_file.hpp"
#include "formats/uci_move.hpp"
#include "jobs/batch.hpp"
#include "quadrille/draws.hpp"
#include "quadrille/fen.hpp"
#include "selftest/sampler.hpp"
#include "support/cards.hpp"
#include "support/catch.hpp"
#include "support/search_cases.hpp"

namespace quadrille::testing {
namespace {

/// Tries every line, with no window, no running accumulator, and the host's own keys.
class Minimax {
 public:
  explicit Minimax(const SearchJob& job) : job_(job) {}

  /// Of the root, or with `first`, of that move. Empty if the tree is too large.
  std::optional<Score> score(Move first = {}) {
    nodes_ = 0;
    keys_.assign(first ? 1 : 0, job_.position.key());
    const Score score =
        first ? -score_of(job_.position.after(first), 1) : score_of(job_.position, 0);
    return nodes_ <= kMostNodes ? std::optional(score) : std::nullopt;
  }

 private:
  static constexpr int kMostNodes = 6000;

  Score score_of(const Position& position, int ply) {
    const std::vector<FlaggedMove> moves = legal_moves(position);
    const bool in_check = position.checkers() != 0;
    const TableEvaluator::Accumulator accumulator = evaluator_.accumulate(position);
    const Score draw = job_.grade_draws ? TableEvaluator::draw_score(accumulator) : kDraw;
    if (moves.empty()) {
      return in_check ? mated_at(ply) : draw;
    }
    if (position.halfmove_clock() >= kFiftyMovePlies || is_dead(position) ||
        std::ranges::count(keys_, position.key()) != 0 || ++nodes_ > kMostNodes) {
      return draw;
    }
    const Score evaluation = evaluator_.score(accumulator, ply % 2 == 0 ? job_.bias : -job_.bias);
    const Score static_eval = job_.grade_draws ? beyond_draws(evaluation) : evaluation;
    const bool may_stand = ply >= job_.depth && !in_check;
    Score best = may_stand ? static_eval : -kInfinity;
    keys_.push_back(position.key());
    for (const FlaggedMove move : moves) {
      const Kind promotion = move.move().promotion();
      if (!may_stand || promotion == Queen || (move.capture() && promotion == NoKind)) {
        best = std::max(best, -score_of(position.after(move.move()), ply + 1));
      }
    }
    keys_.pop_back();
    return best;
  }

  const SearchJob& job_;
  TableEvaluator evaluator_{shipped_weights().tables};
  std::vector<std::uint64_t> keys_;
  int nodes_ = 0;
};

CardSet loaded(const std::string& name) {
  CardSet cards(open_conforming(name));
  cards[0].load(shipped_weights().tables);
  return cards;
}

SearchJob job_for(std::string_view fen, int depth) {
  SearchJob job;
  job.position = parse_fen(fen).position;
  job.depth = depth;
  job.weights_id = shipped_weights().tables.id();
  return job;
}

}  // namespace

TEST_CASE("With pruning off, a job equals plain minimax") {
  Sampler sampler(1);
  std::vector<SearchJob> jobs;
  std::vector<Score> truths;
  while (jobs.size() < 600) {
    const bool rare = sampler.below(3) == 0;
    const Position position = rare
                                  ? parse_fen(kRuleCases[sampler.below(kRuleCases.size())]).position
                                  : sampler.position();
    SearchJob job = sampler.search_job(position, rare ? 6 : 3, 1);
    job.node_limit = SearchJob::kMostNodes;
    job.pruning = 0;
    job.past_plies = 0;
    job.weights_id = shipped_weights().tables.id();
    if (const auto truth = Minimax(job).score()) {
      if (sampler.below(2) == 0) {
        job.alpha = -kInfinity;
        job.beta = kInfinity;
      }
      jobs.push_back(job);
      truths.push_back(*truth);
    }
  }

  for (const std::string& name : card_names()) {
    run_batch(loaded(name), std::span(jobs));
    for (std::size_t index = 0; index < jobs.size(); ++index) {
      const SearchJob& job = jobs[index];
      const Score truth = truths[index];
      CAPTURE(name, to_fen(job.position), job.depth, job.alpha, job.beta, job.score, truth);
      if (truth <= job.alpha) {
        REQUIRE((job.bound == Bound::Upper && truth <= job.score && job.score <= job.alpha));
        REQUIRE(!job.best_move);
      } else if (truth >= job.beta) {
        REQUIRE((job.bound == Bound::Lower && job.beta <= job.score && job.score <= truth));
      } else {
        REQUIRE((job.bound == Bound::Exact && job.score == truth));
      }
      REQUIRE((!job.best_move || Minimax(job).score(job.best_move) >= job.score));
    }
  }
}

TEST_CASE("Pruning never makes a job claim a mate that is not there") {
  Sampler sampler(2);
  const TableEvaluator evaluator(shipped_weights().tables);
  for (int mates = 0; mates < 200;) {
    SearchJob job = sampler.search_job(sampler.position(), 4, 3000);
    emulator::search(job, evaluator);
    const bool claims = job.score > 0 ? job.bound != Bound::Upper : job.bound != Bound::Lower;
    const int plies = kMate - std::abs(job.score);
    if (claims && plies <= 4) {
      SearchJob plain = job;
      plain.depth = plies;
      plain.pruning = 0;
      plain.alpha = -kInfinity;
      plain.beta = kInfinity;
      plain.node_limit = SearchJob::kMostNodes;
      emulator::search(plain, evaluator);
      CAPTURE(to_fen(job.position), job.depth, job.score, plain.score);
      REQUIRE((job.score > 0 ? plain.score >= job.score : plain.score <= job.score));
      ++mates;
    }
  }
}

TEST_CASE("A job knows mate, stalemate and the fifty-move rule") {
  const CardSet cards = loaded(GENERATE(from_range(conforming_cards())));
  const auto score = [&](std::string_view fen, int depth) {
    SearchJob job = job_for(fen, depth);
    cards[0].run(job);
    return job.score;
  };
  CHECK(score("1R5k/8/6K1/8/8/8/8/8 b - - 0 1", 0) == mated_at(0));
  CHECK(score("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", 3) == kDraw);
  CHECK(score("6k1/8/6K1/8/8/8/8/1R6 b - - 0 1", 1) > -kMateBound);
  CHECK(score("7k/8/6K1/8/8/8/8/1R6 b - - 0 1", 2) == mated_at(2));
  CHECK(score("7k/8/6K1/8/8/8/8/1R6 w - - 99 90", 1) == mates_at(1));
  CHECK(score("7k/8/8/8/8/8/8/KR6 w - - 98 90", 2) == kDraw);
  CHECK(score("7k/8/8/8/8/8/8/KR6 w - - 97 90", 2) > 300);
  CHECK(score("7k/8/8/8/8/8/8/KN6 w - - 0 1", 2) == kDraw);
}

TEST_CASE("A job that grades draws keeps its rook, though the fifty-move rule is about to draw") {
  const CardSet cards = loaded(GENERATE(from_range(conforming_cards())));
  SearchJob job = job_for(kRookNeedNotGo, 3);
  cards[0].run(job);
  CHECK(job.score == kDraw);
  CHECK(job.best_move == parse_legal_uci(job.position, "d1d7"));
  job.grade_draws = true;
  cards[0].run(job);
  CHECK((job.score > 0 && job.score <= kDrawBand));
  CHECK(job.best_move != parse_legal_uci(job.position, "d1d7"));
}

TEST_CASE("The losing side repeats a position that came with the job") {
  const CardSet cards = loaded(GENERATE(from_range(conforming_cards())));
  std::vector<Position> line = {parse_fen("1n5k/8/8/8/8/8/Q7/6K1 w - - 0 1").position};
  for (const std::string_view move : {"g1h1", "h8g7", "h1g1"}) {
    line.push_back(line.back().after(parse_legal_uci(line.back(), move)));
  }
  SearchJob job = job_for(to_fen(line.back()), 2);
  for (int back = 0; back < 3; ++back) {
    job.past_keys[back] = repetition_key(job.position, line[2 - back]);
  }
  job.past_plies = 3;
  cards[0].run(job);
  CHECK(job.score == kDraw);
  CHECK(job.best_move == parse_legal_uci(job.position, "g7h8"));
  job.past_plies = 2;
  cards[0].run(job);
  CHECK(job.score < -300);
}

TEST_CASE("A job stops at its node limit with no score, and not a node sooner") {
  const CardSet cards = loaded(GENERATE(from_range(conforming_cards())));
  SearchJob job = job_for(kStartFen, 3);
  cards[0].run(job);
  const SearchJob whole = job;
  job.node_limit = whole.nodes;
  cards[0].run(job);
  CHECK((job.bound == Bound::Exact && job.score == whole.score && job.nodes == whole.nodes));
  job.node_limit = whole.nodes - 1;
  cards[0].run(job);
  CHECK((job.bound == Bound::None && job.score == 0 && !job.best_move));
  CHECK(job.nodes == job.node_limit);
}

TEST_CASE("An aborted search has no score, and the weights behind it then load") {
  const CardSet cards = loaded(GENERATE(from_range(conforming_cards())));
  Card& card = cards[0];
  SearchJob endless = job_for(kKnownCounts[1].fen, wire::kMaxSearchDepth);
  endless.pruning = 0;
  card.submit(endless);
  const Weights others = Sampler(1).weights(100);
  WeightsJobs parts = jobs_to_load(others);
  for (WeightsJob& part : parts) {
    card.submit(part);
  }
  SearchJob stale = job_for(kStartFen, 2);
  SearchJob fresh = stale;
  fresh.weights_id = others.id();
  card.submit(stale);
  card.submit(fresh);
  card.poll();
  card.abort(endless);
  for (const Job* job : {&endless, &stale, &fresh}) {
    card.wait(*job);
  }
  CHECK((endless.status == Status::Aborted && endless.bound == Bound::None));
  CHECK(stale.status == Status::OtherWeights);
  CHECK(emulator::agrees_with(fresh, TableEvaluator(others)));
}

TEST_CASE("A card holds no weights until it has had every part of a set, in order") {
  const CardSet cards = loaded(GENERATE(from_range(conforming_cards())));
  const auto status_of = [&](auto job) {
    cards[0].submit(job);
    cards[0].wait(job);
    return job.status;
  };
  const WeightsJobs parts = jobs_to_load(shipped_weights().tables);
  const SearchJob job = job_for(kStartFen, 1);
  CHECK(status_of(parts[3]) == Status::OtherWeights);
  CHECK(status_of(job) == Status::Ok);
  CHECK(status_of(parts[0]) == Status::Ok);
  CHECK(status_of(jobs_to_load(Weights())[1]) == Status::OtherWeights);
  for (int part = 1; part < wire::kWeightParts; ++part) {
    CHECK(status_of(job) == Status::OtherWeights);
    CHECK(status_of(parts[part]) == Status::Ok);
  }
  CHECK(status_of(job) == Status::Ok);
}

}  // namespace quadrille::testing
