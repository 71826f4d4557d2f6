// The engine beside cards that deepen, and beside cards that fail or lie.
#include <deque>

#include "chess/move_generator.hpp"
#include "chess/uci_move.hpp"
#include "emulator/host_generator.hpp"
#include "engine/bench.hpp"
#include "jobs/card_pool.hpp"
#include "offload/link_budget.hpp"
#include "offload/vote.hpp"
#include "protocol/card_codec.hpp"
#include "protocol/request_log.hpp"
#include "protocol/wire_card.hpp"
#include "quadrille/error.hpp"
#include "quadrille/fen.hpp"
#include "queue/in_order.hpp"
#include "queued/search_queue.hpp"
#include "selftest/sampler.hpp"
#include "support/catch.hpp"
#include "timed/core.hpp"

namespace quadrille::testing {
namespace {

/// A deepening core at the end of an instant link, with the driver's own recovery from a reset.
class Bench final : public Transport {
 public:
  explicit Bench(timed::HostTime& time) : time_(time) {}

  std::optional<Seconds> reset_at;
  std::optional<Seconds> cut_at;
  std::function<void(ExchangeJob&)> meddle;  ///< with each exchange's reply
  std::vector<DeepenJob> jobs;
  std::vector<TableEntry> sent;
  std::vector<TableEntry> received;

  void send(wire::PacketView request) override {
    const auto job = wire::decode_request(request, ~0U).job;
    if (const auto* const deepen = std::get_if<DeepenJob>(&job)) {
      jobs.push_back(*deepen);
    } else if (const auto* const exchange = std::get_if<ExchangeJob>(&job)) {
      std::ranges::copy(exchange->to_card, std::back_inserter(received));
    }
    log_.add(request);
    unsent_.insert(unsent_.end(), request.begin(), request.end());
  }

  void poll(std::vector<wire::Packet>& replies) override {
    time_.spend(Seconds(1e-6));
    exchange(replies);
  }

  void exchange(std::vector<wire::Packet>& replies) override {
    if (cut_at && time_.now() >= *cut_at) {
      throw LinkError("the card does not answer");
    }
    if (reset_at && time_.now() >= *reset_at) {
      reset_at.reset();
      core_ = timed::clocked_core(board_, {});
      unsent_ = log_.restart("");
    }
    const auto now = static_cast<timed::Core::Clock>(time_.now().count() * 1e3 * board_.clock_khz);
    std::vector<wire::Packet> fresh;
    while (core_->due().value_or(UINT64_MAX) <= now) {
      core_->step(fresh);
    }
    for (wire::Packet& reply : fresh) {
      watch(reply);
      std::ranges::copy(reply, std::back_inserter(log_.arriving()));
    }
    log_.take_replies(replies);
    while (!unsent_.empty()) {
      const auto end = unsent_.begin() + 1 + wire::RequestHeader::unpack(unsent_[0]).length;
      core_->accept({unsent_.begin(), end}, now);
      unsent_.erase(unsent_.begin(), end);
    }
  }

  [[nodiscard]] std::optional<LinkPace> pace() const override { return {{.bytes_a_second = 1e9}}; }
  [[nodiscard]] ModelledTime* modelled_time() const override { return &time_; }

 private:
  void watch(wire::Packet& reply) {
    wire::Request request = {wire::RequestHeader::unpack(reply[0]), ExchangeJob()};
    if (request.header.opcode == static_cast<wire::Word>(wire::Opcode::Exchange)) {
      auto& job = std::get<ExchangeJob>(request.job);
      wire::decode_reply(reply, job);
      std::ranges::copy(job.from_card, std::back_inserter(sent));
      if (meddle) {
        meddle(job);
        reply = wire::encode_reply(request);
      }
    }
  }

  timed::HostTime& time_;
  BoardRevision board_ = *std::ranges::find(board_revisions(), "ulx3s-85f", &BoardRevision::board);
  std::unique_ptr<timed::Core> core_ = timed::clocked_core(board_, {});
  RequestLog log_;
  wire::Packet unsent_;
};

/// An engine and its cards.
struct Rig {
  explicit Rig(int count = 1) : cards(open(count)) {}

  SearchResult search(std::string_view fen, const Limits& limits) {
    return search(Game(parse_fen(fen).position), limits);
  }

  SearchResult search(const Game& game, const Limits& limits) {
    SearchControl control(limits);
    SearchResult result = engine.search(cards, game, control);
    Position position = game.position();
    for (const Move move : result.line) {
      REQUIRE(std::ranges::count(legal_moves(position), move, &FlaggedMove::move) == 1);
      position.play(move);
    }
    if (is_mate(result.score)) {
      REQUIRE((position.checkers() != 0 && legal_moves(position).empty()));
      REQUIRE(std::ssize(result.line) == kMate - std::abs(result.score));
    }
    return result;
  }

  std::unique_ptr<Card> open(int count) {
    std::vector<std::shared_ptr<Card>> members;
    while (std::ssize(members) < count) {
      auto bench = std::make_unique<Bench>(time);
      benches.push_back(bench.get());
      members.push_back(std::make_shared<WireCard>(std::move(bench)));
    }
    return std::make_unique<CardPool>(members);
  }

  timed::HostTime time;
  std::vector<Bench*> benches;
  std::vector<std::string> warnings;
  CardSet cards;
  Engine engine{
      shipped_weights(), 1, {}, {}, [this](const std::string& text) { warnings.push_back(text); }};
};

const Limits kBrief = {.movetime = Milliseconds(6)};
constexpr std::string_view kMiddlegame = kBenchPositions[2];

std::vector<Move> line_of(Position position, std::initializer_list<std::string_view> moves) {
  std::vector<Move> line;
  for (const std::string_view move : moves) {
    position.play(line.emplace_back(parse_legal_uci(position, move)));
  }
  return line;
}

}  // namespace

TEST_CASE("Entries cross the link both ways, and from one card to another") {
  Rig rig(2);
  const SearchResult result = rig.search(kMiddlegame, kBrief);
  CHECK(result.card_nodes > 15 * (result.nodes - result.card_nodes));
  CHECK(rig.warnings.empty());
  const Bench& first = *rig.benches[0];
  const Bench& second = *rig.benches[1];
  const auto from_first = std::ranges::count_if(second.received, [&](const TableEntry& entry) {
    return std::ranges::count(first.sent, entry) != 0;
  });
  CHECK(from_first > 200);
  CHECK(std::ssize(second.received) > from_first + 50);
  const auto known = std::ranges::count_if(first.sent, [&](const TableEntry& entry) {
    return rig.engine.table().probe(entry.key, 0).has_value();
  });
  CHECK(known > std::ssize(first.sent) * 9 / 10);
}

TEST_CASE("A reset during a search loses only time, and is reported") {
  Rig rig;
  rig.engine.get_ready(rig.cards);
  const std::uint64_t usual = rig.search(kMiddlegame, kBrief).card_nodes;
  rig.benches[0]->reset_at = rig.time.now() + Milliseconds(1);
  const SearchResult result = rig.search(kMiddlegame, kBrief);
  CHECK(result.card_nodes > usual / 2);
  CHECK(result.elapsed < Seconds(6.1e-3));
  REQUIRE(rig.warnings.size() == 1);
  CHECK(mentions(rig.warnings[0], "reset"));
}

TEST_CASE("A reset changes no result of a queue of searches, and a cut link is an error") {
  Rig rig;
  SearchQueue searches(rig.cards,
                       {.weights = shipped_weights(),
                        .warn = [&](const std::string& text) { rig.warnings.push_back(text); }});
  struct Item : queue::OrderedTask {
    Game game;
    SearchResult result{};
  };
  const auto search_all = [&] {
    std::vector<std::pair<Score, std::vector<Move>>> found;
    std::size_t next = 0;
    const auto source = [&]() -> std::optional<Item> {
      const Game game(parse_fen(kBenchPositions[next % kBenchPositions.size()]).position);
      return next++ < 40 ? std::optional(Item{{}, game}) : std::nullopt;
    };
    const auto work = [&](queue::Task& task, queue::Worker& worker) {
      auto& item = static_cast<Item&>(task);
      item.result = searches.search(worker, item.game, {.nodes = 2000});
    };
    queue::in_order<Item>(searches.queue(), source, work, [&](const Item& item) {
      found.emplace_back(item.result.score, item.result.line);
    });
    return found;
  };
  const auto usual = search_all();
  rig.benches[0]->reset_at = rig.time.now() + Milliseconds(1);
  CHECK(search_all() == usual);
  REQUIRE(rig.warnings.size() == 1);
  CHECK(mentions(rig.warnings[0], "reset"));
  rig.benches[0]->cut_at = rig.time.now() + Milliseconds(1);
  CHECK_THROWS_AS(search_all(), CardError);
}

TEST_CASE("A link that is cut loses only that card's work, and is reported") {
  Rig rig(2);
  rig.benches[0]->cut_at = Milliseconds(2);
  const SearchResult result = rig.search(kMiddlegame, kBrief);
  CHECK((result.elapsed >= Milliseconds(6) && result.depth >= 9));
  CHECK(rig.benches[1]->sent.size() > 2 * rig.benches[0]->sent.size());
  REQUIRE(rig.warnings.size() == 1);
  CHECK(mentions(rig.warnings[0], "does not answer"));
  CHECK_THROWS_AS(rig.search(kMiddlegame, kBrief), CardError);
}

TEST_CASE("Whatever a card's entries and reports hold, lines are legal and no mate is made up") {
  Rig rig;
  Sampler sampler(9);
  const auto garble = [&](Move move) {
    return sampler.below(3) == 0 ? Move::from_bits(sampler.below(0x8000)) : move;
  };
  rig.benches[0]->meddle = [&](ExchangeJob& job) {
    for (TableEntry& entry : job.from_card) {
      entry = {entry.key, garble(entry.move), sampler.below(2) == 0 ? mates_at(2) : mated_at(1),
               sampler.below(32), static_cast<Bound>(sampler.below(4))};
    }
    for (Report& report : job.reports) {
      report.score = mates_at(1 + 2 * sampler.below(4));
      std::ranges::transform(report.line, report.line.begin(), garble);
    }
  };
  for (const std::string_view fen : std::span(kBenchPositions).first(6)) {
    const SearchResult result = rig.search(fen, kBrief);
    CHECK_FALSE(result.line.empty());
    CHECK_FALSE(is_mate(result.score));
  }
}

TEST_CASE("The host's limits decide what the contexts search") {
  Rig rig;
  const std::vector<DeepenJob>& jobs = rig.benches[0]->jobs;
  Limits limits = kBrief;
  SECTION("searchmoves") {
    limits.root_moves = {Move(8, 16), Move(14, 30)};
    CHECK(std::ranges::count(limits.root_moves, rig.search(kStartFen, limits).best_move()) == 1);
    REQUIRE(jobs.size() == 1);
    CHECK(jobs[0].root_moves == limits.root_moves);
  }
  SECTION("MultiPV") {
    limits.variations = 2;
    const SearchResult result = rig.search(kStartFen, limits);
    REQUIRE(result.runners_up.size() == 1);
    CHECK(result.score >= result.runners_up[0].score);
    CHECK((jobs[0].root_moves.empty() && jobs[0].contexts == 8));
    CHECK((jobs.back().root_moves.size() == 19 && jobs.back().contexts == 8));
  }
  SECTION("depth") {
    CHECK(rig.search(kStartFen, {.depth = 9}).depth == 9);
    CHECK(jobs.at(0).last_depth == 9);
  }
  SECTION("contexts") {
    rig.engine.set_offload({.in_flight = 3});
    rig.search(kStartFen, limits);
    CHECK(jobs.at(0).contexts == 3);
  }
  SECTION("a new game") {
    rig.search(kStartFen, limits);
    rig.search(kStartFen, limits);
    rig.engine.new_game();
    rig.search(kStartFen, limits);
    CHECK((!jobs.at(1).forget && jobs.at(2).forget && jobs[1].age != jobs[2].age));
  }
}

TEST_CASE("A card that has ended its deepest iteration searches down its line, with no new vote") {
  constexpr std::string_view kBlocked = kBenchPositions[10];
  const Position root = parse_fen(kBlocked).position;
  Rig rig;
  Bench& bench = *rig.benches[0];
  SECTION("with time left") {
    // The real root's moves are legal further down too.
    bench.meddle = [&](ExchangeJob& exchange) {
      if (bench.jobs.size() > 2) {
        exchange.reports = {{Bound::Exact, 900, 31, true, 0, line_of(root, {"g3g4"})}};
      }
    };
    CHECK(std::abs(rig.search(kBlocked, {.movetime = Milliseconds(20)}).score) < 100);
    REQUIRE(bench.jobs.size() > 10);
    CHECK(bench.jobs[1].position.key() != root.key());
    for (const DeepenJob& job : bench.jobs) {
      CHECK((job.contexts == 16 && job.age == bench.jobs[0].age));
    }
  }
  SECTION("with the real game's count and repetitions, and no others") {
    // The kings walk off, since a line that meets the repeated position ends there.
    Game game(root);
    for (const Move move : line_of(root, {"e3f2", "e6f7", "f2e3", "f7e6", "e3d2", "e6d7", "d2c1",
                                          "d7c8", "c1b1", "c8b8"})) {
      game.play(move);
    }
    rig.search(game, {.movetime = Milliseconds(20)});
    REQUIRE(bench.jobs.size() > 10);
    REQUIRE(bench.jobs[0].game_keys.size() == 1);
    for (const DeepenJob& job : bench.jobs) {
      CHECK(job.position.halfmove_clock() == 10);
      CHECK(job.game_keys == bench.jobs[0].game_keys);
    }
  }
  SECTION("but not beyond a depth limit") {
    rig.search(kBlocked, {.depth = 31, .movetime = Milliseconds(20)});
    CHECK(bench.jobs.size() == 1);
  }
}

TEST_CASE("Searches that are each too short to load the network load it between them") {
  Rig rig;
  const Limits shortest = {.nodes = 300};
  CHECK(rig.search(kStartFen, shortest).card_nodes == 0);
  int searches = 1;
  while (rig.benches[0]->jobs.empty() && ++searches < 100) {
    rig.search(kStartFen, shortest);
  }
  CHECK(searches < 100);
  CHECK(rig.warnings.empty());
}

TEST_CASE("Contexts outvote the host, but not what it has proven") {
  const Position root = parse_fen("6k1/5ppp/8/8/8/8/8/R3K3 w - - 10 30").position;
  Game game(root);
  const auto chosen = [&](const Variation& host, const Report& report, int copies) {
    return vote(host, std::vector(copies, report), game, DrawGrades(Features{}));
  };
  const Variation host = {line_of(root, {"e1e2"}), 500, 10};
  const Report other = {Bound::Exact, 510, 10, true, 0, line_of(root, {"e1d2", "g8f8"})};
  CHECK(chosen(host, other, 8).line == other.line);
  CHECK(chosen(host, {Bound::Exact, 900, 4, true, 0, other.line}, 8).line == host.line);
  CHECK(chosen({host.line, mates_at(7), 10}, other, 8).line == host.line);
  CHECK(chosen({host.line, mated_at(8), 10}, other, 8).line == host.line);
  CHECK(chosen(host, {Bound::Exact, mates_at(1), 2, true, 0, line_of(root, {"a1a8"})}, 1).score ==
        mates_at(1));
  const Variation unshown = chosen(host, {Bound::Exact, mates_at(19), 20, true, 0, other.line}, 1);
  CHECK((unshown.line == other.line && unshown.lower_bound && unshown.score == kDecisive));
  const std::vector<Report> mates = {{Bound::Exact, mates_at(21), 22, true, 0, host.line},
                                     {Bound::Exact, mates_at(19), 20, true, 1, other.line}};
  CHECK(vote(host, mates, game, DrawGrades(Features{})).line == other.line);
  CHECK(chosen({host.line, mates_at(25), 10}, mates[1], 8).score == mates_at(25));
  // A win with no distance shows no way forward, and a bound from above shows no move.
  const Report certain = {Bound::Lower, wire::kMaxTableScore, 10, false, 0, other.line};
  CHECK(chosen({host.line, 2500, 10}, certain, 8).line == host.line);
  CHECK(chosen(host, certain, 8).score == kDecisive);
  CHECK(chosen(host, {Bound::Upper, 510, 10, false, 0, other.line}, 8).line == host.line);

  // A line ends where a draw can be claimed, and only the host chooses to enter one.
  for (const Move move : line_of(root, {"e1d1", "g8f8", "d1e1", "f8g8", "e1d1", "g8f8"})) {
    game.play(move);
  }
  const Position now = game.position();
  const Variation own = {line_of(now, {"a1a2"}), 0, 10};
  const Report repeating = {Bound::Exact, 9, 10, true, 0, line_of(now, {"d1e1", "f8g8", "a1a2"})};
  CHECK(chosen(own, repeating, 8).line.size() == 2);
  game.play(repeating.line[0]);
  const Variation reply = {line_of(game.position(), {"h7h6"}), -500, 10};
  CHECK(chosen(reply, {Bound::Exact, 0, 10, true, 0, {repeating.line[1]}}, 8).line == reply.line);
}

TEST_CASE("The depth of the entries that cross a link follows its rate") {
  const auto settled = [](LinkPace pace, int first) {
    LinkBudget budget(pace, 1, first);
    for (int tick = 1; tick <= 1000; ++tick) {
      budget.note(8000 >> budget.depth(), tick * Seconds(1e-3));  // 8M a second, halved each ply
    }
    return budget.depth();
  };
  for (const int first : {0, 1, 14}) {
    CHECK(settled({Seconds(3e-3), 300e3}, first) == 9);
    CHECK(settled({Seconds(300e-6), 40e6}, first) == 6);
  }
}

}  // namespace quadrille::testing
