// What a deepen job means, and what its passes cost.
#include "chess/game.hpp"
#include "chess/move_generator.hpp"
#include "deepen/lane_run.hpp"
#include "engine/bench.hpp"
#include "quadrille/fen.hpp"
#include "selftest/sampler.hpp"
#include "support/catch.hpp"
#include "support/search_cases.hpp"

namespace quadrille::testing {
namespace {

constexpr unsigned bit_of(Technique technique) { return static_cast<unsigned>(technique); }
constexpr unsigned kOrdering = bit_of(Technique::History) | bit_of(Technique::Killers);
constexpr std::string_view kMateInThree =
    "r1b1kb1r/pppp1ppp/5q2/4n3/3KP3/2N3PN/PPP4P/R1BQ1B1R b kq - 0 1";

Position at(std::string_view fen) { return parse_fen(fen).position; }

/// Tries every line, with no window, no running accumulator, and whole keys.
class Minimax {
 public:
  explicit Minimax(const DeepenJob& job) : job_(job) {}

  /// For the root's mover, after `line`. Empty if the tree is too large.
  std::optional<Score> score(std::span<const Move> line = {}) {
    nodes_ = 0;
    keys_.clear();
    Position position = job_.position;
    for (const Move move : line) {
      keys_.push_back(position.key());
      position.play(move);
    }
    const Score score = score_of(position, static_cast<int>(line.size()));
    return nodes_ <= kMostNodes ? std::optional(line.size() % 2 == 0 ? score : -score)
                                : std::nullopt;
  }

 private:
  static constexpr int kMostNodes = 8000;

  Score score_of(const Position& position, int ply) {
    const std::vector<FlaggedMove> moves = legal_moves(position);
    const bool in_check = position.checkers() != 0;
    const Evaluator::Accumulator accumulator = evaluator_.accumulate(position);
    const Score draw = job_.grade_draws ? Evaluator::draw_score(accumulator) : kDraw;
    if (moves.empty()) {
      return in_check ? mated_at(ply) : draw;
    }
    const bool drawn = position.halfmove_clock() >= kFiftyMovePlies || is_dead(position) ||
                       (ply > 0 && std::count(keys_.begin() + 1, keys_.end(), position.key()) != 0);
    if ((ply > 0 && drawn) || ++nodes_ > kMostNodes) {
      return draw;
    }
    const bool may_stand = ply >= job_.last_depth && !in_check;
    const Score eval = job_.grade_draws ? beyond_draws(accumulator.score) : accumulator.score;
    Score best = may_stand ? eval : -kInfinity;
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

  const DeepenJob& job_;
  Evaluator evaluator_{shipped_weights()};
  std::vector<std::uint64_t> keys_;
  int nodes_ = 0;
};

/// Whether the side that moves last in `plies` can force mate in them, by brute force.
bool forces_mate(const Position& position, int plies, bool checks_only = false) {
  const std::vector<FlaggedMove> moves = legal_moves(position);
  const auto mates_after = [&](FlaggedMove move) {
    return forces_mate(position.after(move.move()), plies - 1, checks_only);
  };
  if (plies % 2 == 1) {
    return std::ranges::any_of(moves, [&](FlaggedMove move) {
      return (move.check() || (plies > 1 && !checks_only)) && mates_after(move);
    });
  }
  return moves.empty() ? position.checkers() != 0
                       : plies > 0 && std::ranges::all_of(moves, mates_after);
}

Position after_line(Position position, std::span<const Move> line) {
  for (const Move move : line) {
    REQUIRE(std::ranges::count(legal_moves(position), move, &FlaggedMove::move) == 1);
    position.play(move);
  }
  return position;
}

Position with_fresh_clock(Position position) {
  position.set_halfmove_clock(0);
  return position;
}

std::uint64_t passes_of(const DeepenJob& job) {
  LoadedLane lane;
  lane.run_until(1U << 20U);
  lane.run(job);
  return lane.passes();
}

}  // namespace

TEST_CASE("With pruning off, an isolated job equals minimax, and its line leads to that score") {
  // With no key at all, every probe finds another position's move.
  LoadedLane lane({.check_bits = GENERATE(13, 0)});
  Sampler sampler(5);
  int compared = 0;
  int deep = 0;
  for (std::size_t turn = 0; turn < 900; ++turn) {
    const bool rare = turn < 4 * kRuleCases.size();
    Position position = rare ? at(kRuleCases[turn / 4]) : sampler.position();
    position.set_halfmove_clock(sampler.below(8) == 0 ? 96 + sampler.below(5) : 0);
    DeepenJob job =
        deepen_job(position, rare ? 2 + static_cast<int>(turn % 4) : 1 + sampler.below(3));
    job.techniques = sampler.below(2) == 0 ? 0 : kOrdering;
    job.first_depth = 1 + sampler.below(job.last_depth);
    job.margin = sampler.below(2) * 5;
    job.grade_draws = sampler.below(2) == 0;
    Minimax minimax(job);
    if (const std::optional<Score> expected = minimax.score()) {
      const Report report = lane.run(job).report;
      CAPTURE(to_fen(position), job.last_depth);
      REQUIRE(report.score == *expected);
      REQUIRE((report.bound == Bound::Exact && report.whole));
      after_line(position, report.line);
      for (std::size_t plies = 1; plies <= report.line.size(); ++plies) {
        REQUIRE(minimax.score(std::span(report.line).first(plies)) == expected);
      }
      ++compared;
      deep += job.last_depth >= 3 ? 1 : 0;
    }
  }
  CHECK(compared > 200);
  CHECK(deep > 30);
}

TEST_CASE("A window that misses the score gives a true bound") {
  LoadedLane lane;
  DeepenJob job = deepen_job(at(kRuleCases[7]), 3);
  job.techniques = 0;
  const Score score = lane.run(job).report.score;
  job.alpha = score + 10;
  const Report low = lane.run(job).report;
  CHECK((low.bound == Bound::Upper && low.score >= score && low.score <= job.alpha));
  CHECK(low.line.empty());
  job.alpha = -kInfinity;
  job.beta = score - 10;
  const Report high = lane.run(job).report;
  CHECK((high.bound == Bound::Lower && high.score <= score && high.score >= job.beta));
  CHECK(high.line.size() == 1);
}

TEST_CASE("An isolated job's reply depends on nothing else that the lane does or did") {
  const Position position = at(kBenchPositions[GENERATE(1, 4, 9)]);
  DeepenJob job = deepen_job(position, wire::kMaxDeepenDepth);
  job.margin = 16;
  job.node_limit = 25'000;
  const DeepenJob alone = LoadedLane().run(job);
  CHECK(alone.nodes == job.node_limit);
  CHECK(alone.report.depth >= 7);
  CHECK(alone.report.bound != Bound::Lower);  // which has only one move
  CHECK(alone.report.line.size() >= 5);
  after_line(position, alone.report.line);

  LoadedLane lane;
  lane.run(deepen_job(position, 8, Purpose::Shared));
  DeepenJob twin = job;
  DeepenJob shared = deepen_job(position, wire::kMaxDeepenDepth, Purpose::Shared);
  shared.contexts = 13;
  lane.begin(twin);
  lane.begin(shared);
  lane.run_until(lane.now() + 50'001);
  lane.begin(job);
  for (Sampler sampler(6); !job.done; lane.run_until(lane.now() + 500)) {
    ExchangeJob exchange;
    exchange.to_card.assign(wire::kMaxEntries, {.score = 900, .depth = 30, .bound = Bound::Exact});
    for (TableEntry& entry : exchange.to_card) {
      entry.key = static_cast<std::uint64_t>(sampler.below(1 << 16)) << 48U;
    }
    lane.exchange(exchange);
  }
  for (const DeepenJob& other : {job, twin}) {
    CHECK(other.report == alone.report);
    CHECK(other.nodes == alone.nodes);
  }
}

TEST_CASE("A mate job finds the shortest mate, or proves that there is none") {
  LoadedLane lane({.check_bits = 1});
  const Purpose purpose = GENERATE(Purpose::Mate, Purpose::CheckingMate);
  Sampler sampler(7);
  std::array<int, 6> mates{};
  for (int turn = 0; turn < 1500; ++turn) {
    const Position position = with_fresh_clock(turn == 0 ? at(kMateInThree) : sampler.position());
    const int depth = turn % 100 == 0 ? 5 : 2 + sampler.below(turn % 10 == 0 ? 3 : 2);
    int plies = depth % 2;
    while (plies <= depth && !forces_mate(position, plies, purpose == Purpose::CheckingMate)) {
      plies += 2;
    }
    const Report report = lane.run(deepen_job(position, depth, purpose)).report;
    CAPTURE(to_fen(position), depth);
    if (plies > depth) {
      REQUIRE(report.score == kDraw);
      continue;
    }
    ++mates[plies];
    REQUIRE(report.score == (depth % 2 == 1 ? mates_at(plies) : mated_at(plies)));
    REQUIRE(std::ssize(report.line) == plies);
    REQUIRE(forces_mate(after_line(position, report.line), 0));
  }
  CHECK(std::ranges::count(std::array{mates[1], mates[2], mates[3], mates[5]}, 0) == 0);
}

TEST_CASE("A proof keeps to a null window and to its root moves, and starts with no sweep") {
  lane::Lane lane;
  Sampler sampler(12);
  int mates = 0;
  for (int turn = 0; turn < 4000; ++turn) {
    const Position position = with_fresh_clock(sampler.position());
    const std::vector<FlaggedMove> moves = legal_moves(position);
    const int depth = 4 + turn % 2;
    if (moves.empty() || std::popcount(position.occupied()) > 6) {
      continue;
    }
    const Move listed = moves[sampler.below(static_cast<int>(moves.size()))].move();
    DeepenJob job = deepen_job(position, depth, Purpose::Mate);
    job.alpha = depth % 2 - 1;
    job.beta = depth % 2;
    job.root_moves = depth == 5 || turn % 4 == 0 ? std::vector{listed} : std::vector<Move>();
    const bool expected = job.root_moves.empty() ? forces_mate(position, depth)
                                                 : forces_mate(position.after(listed), depth - 1);
    lane.start(job);
    lane.run_until(UINT64_MAX);
    CAPTURE(to_fen(position), depth);
    REQUIRE(is_mate(job.report.score) == expected);
    mates += expected ? 1 : 0;
  }
  CHECK(mates > 3);
  CHECK(passes_of(deepen_job(Position(), 1, Purpose::Mate)) < 20);
}

TEST_CASE("A mate that needs a quiet move is no checking mate") {
  const Position position = at("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1");
  lane::Lane lane;  // with no weights
  for (const Purpose purpose : {Purpose::Mate, Purpose::CheckingMate}) {
    DeepenJob job = deepen_job(position, 3, purpose);
    lane.start(job);
    CHECK(lane.run_until(UINT32_MAX) == &job);
    CHECK(job.report.score == (purpose == Purpose::Mate ? mates_at(3) : kDraw));
  }
}

TEST_CASE("However many collisions there are, a line is legal and a mate is true") {
  LoadedLane lane({.table_bits = 6, .check_bits = GENERATE(0, 3), .sdram_slots = 1 << 17});
  Sampler sampler(8);
  int mates = 0;
  for (int turn = 0; turn < 400; ++turn) {
    const Position position = with_fresh_clock(sampler.position());
    DeepenJob job = deepen_job(position, 6, turn % 2 == 0 ? Purpose::Shared : Purpose::Isolated);
    job.node_limit = 2000;
    const Report report = lane.run(job).report;
    CAPTURE(to_fen(position));
    after_line(position, report.line);
    const int plies = kMate - std::abs(report.score);
    if (plies <= 5 && (report.whole || report.score > 0)) {
      REQUIRE(lane.run(deepen_job(position, std::max(plies, 2 - plies % 2), Purpose::Mate))
                  .report.score != kDraw);
      ++mates;
    }
  }
  CHECK(mates > 20);
}

TEST_CASE("A job keeps to its root moves and to the game's repetitions") {
  LoadedLane lane;
  const Position position = at("6k1/5ppp/8/8/8/8/8/R3K3 w - - 10 30");
  const Move up(4, 12);
  const Move aside(4, 5);
  DeepenJob job = deepen_job(position, 6, GENERATE(Purpose::Isolated, Purpose::Shared));
  job.salt = 0x1234567812345678;
  CHECK(lane.run(job).report.score == mates_at(1));
  job.root_moves = {Move(0, 63), up, aside};
  const Report report = lane.run(job).report;
  CHECK((report.line.front() == up || report.line.front() == aside));
  CHECK(report.score > 100);
  job.root_moves = {up};
  job.game_keys = {1, DeepenJob::game_key(position.after(up).key() ^ job.salt)};
  CHECK(lane.run(job).report.score == kDraw);
  job.root_moves = {Move(0, 63)};
  CHECK(lane.run(job).report.bound == Bound::None);
}

TEST_CASE("A shared job repeats, and each technique changes it") {
  // Catching up needs iterations that fly by.
  const auto search = [](unsigned techniques) {
    std::vector<std::uint64_t> counts;
    for (const auto& [fen, depth] :
         {std::pair("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 8),
          {"8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1", 24}}) {
      DeepenJob job = deepen_job(at(fen), depth, Purpose::Shared);
      job.techniques = techniques;
      job.node_limit = 40'000;
      job.margin = 16;
      LoadedLane lane;
      counts.push_back(lane.run(job).nodes);
      counts.push_back(lane.passes());
    }
    return counts;
  };
  const auto usual = search(DeepenJob::kAllTechniques);
  CHECK(search(DeepenJob::kAllTechniques) == usual);
  for (unsigned technique = 1; technique < DeepenJob::kAllTechniques; technique *= 2) {
    CAPTURE(technique);
    CHECK(search(DeepenJob::kAllTechniques ^ technique) != usual);
  }
}

TEST_CASE("Refused hints, castling, new keys and lines each cost their passes") {
  // Every move here leads to a leaf, so it takes one pass unless there is more to pay.
  const Position position = at("6k1/8/8/8/1p6/8/P6P/4K2R w K - 0 1");
  const auto passes = [&](std::vector<Move> moves, Score alpha = 5000) {
    DeepenJob job = deepen_job(position, 1);
    job.root_moves = std::move(moves);
    job.alpha = alpha;
    return passes_of(job);
  };
  const Move step(15, 23);
  const std::uint64_t one = passes({step});
  CHECK(passes({step, Move(15, 31)}) == one + 1);
  CHECK(passes({step, Move(15, 39)}) == one + 1);
  CHECK(passes({step, Move(4, 7)}) == one + 2);
  CHECK(passes({step, Move(8, 24)}) == one + 2);
  CHECK(one > lane::History::kCounters);
}

TEST_CASE("An exchange gives deep entries with the host's keys, every node once, and reports") {
  LoadedLane lane;
  const Position root = at(kMateInThree);
  DeepenJob job = deepen_job(root, 7, Purpose::Shared);
  job.salt = 0x5555555555555555;
  lane.begin(job);
  std::vector<TableEntry> entries;
  std::uint64_t nodes = 0;
  int reports = 0;
  ExchangeJob exchange;
  exchange.entry_depth = exchange.report_depth = 3;
  do {
    lane.run_until(lane.now() + 300);
    lane.exchange(exchange);
    entries.insert(entries.end(), exchange.from_card.begin(), exchange.from_card.end());
    nodes += exchange.nodes;
    reports += static_cast<int>(exchange.reports.size());
    CHECK(std::ranges::all_of(exchange.reports,
                              [](const Report& report) { return report.depth >= 3; }));
  } while (!job.done);
  CHECK(job.report.score == mates_at(5));
  CHECK(reports >= lane::kContexts);
  CHECK((nodes > 10 * job.nodes && nodes < lane.passes()));
  CHECK(std::ranges::all_of(entries, [](const TableEntry& entry) {
    return entry.depth >= 3 && std::abs(entry.score) <= wire::kMaxTableScore;
  }));
  CHECK(std::ranges::count(entries, root.after(job.report.line[0]).key() ^ job.salt,
                           &TableEntry::key) > 0);
  lane.exchange(exchange);
  CHECK(exchange.nodes == 0);
}

TEST_CASE("A lane takes a network only whole and in order") {
  lane::Lane lane;
  std::vector<NetworkJob> parts = network_jobs(shipped_weights());
  const auto searches = [&] {
    DeepenJob job = deepen_job(Position(), 1);
    job.weights_id = parts[0].weights_id;
    lane.start(job);
    lane.run_until(lane.now() + UINT16_MAX);
    return job.status == Status::Ok;
  };
  lane.load(parts[1]);
  CHECK(parts[1].status == Status::OtherWeights);
  for (NetworkJob& part : parts) {
    CHECK_FALSE(searches());
    lane.load(part);
  }
  CHECK(searches());
  lane.load(parts[7]);
  CHECK(parts[7].status == Status::Ok);
  CHECK_FALSE(searches());
}

}  // namespace quadrille::testing
