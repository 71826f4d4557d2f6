#include "scoreboard/scenario.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "chess/move_generator.hpp"
#include "chess/uci_move.hpp"
#include "eval/weights_file.hpp"
#include "protocol/network_image.hpp"
#include "quadrille/fen.hpp"
#include "selftest/sampler.hpp"

namespace quadrille::scoreboard {
namespace {

/// Where a search goes deep on few nodes, meets mates and draws, or runs out of plies.
constexpr std::array<std::string_view, 8> kTellingPositions = {
    "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1",
    "8/8/1p2k3/1P4p1/6P1/8/4K2P/8 w - - 0 1",
    "6k1/5ppp/8/8/8/8/5PPP/3RK2R w K - 90 60",
    "4k3/8/8/8/8/8/8/4K2Q b - - 0 1",
    "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1",
    kMiddlegame,
    "r1b1k2r/ppppnppp/2n2q2/2b5/3NP3/2P1B3/PP3PPP/RN1QKB1R w KQkq - 0 1",
    kPromotion,
};

/// A move that another piece can make too is not crossed off when it is listed.
constexpr std::string_view kTwoKnights =
    "rnbqkb1r/ppp1pppp/5n2/3p4/3P4/5N2/PPP1PPPP/RNBQKB1R w KQkq - 0 3";

class Writer {
 public:
  Writer(int seed, Clock clocks) : sampler_(seed), end_(clocks) {}

  std::vector<Event> write() {
    load_weights();
    while (now_ < end_) {
      const int turn = sampler_.below(100);
      if (turn < 3) {
        now_ += sampler_.below(2000);
        events_.push_back({now_, {}});
      }
      if (turn < 5) {
        load_weights();
      } else {
        turn < 20 ? go_to_extremes() : turn < 60 ? play_a_move() : mix_jobs();
      }
    }
    std::ranges::stable_sort(events_, {}, &Event::clock);
    return std::move(events_);
  }

 private:
  bool one_in(int chances) { return sampler_.below(chances) == 0; }
  int between(int least, int most) { return least + sampler_.below(most - least + 1); }
  std::uint32_t word() { return sampler_.below(1 << 16) << 16U | sampler_.below(1 << 16); }
  int next_tag() { return tag_ = (tag_ + 1) % wire::kTagCount; }

  /// A job is aborted after `clocks`, so that none holds up the rest. A few have a bit flipped.
  template <typename SomeJob>
  void send(const SomeJob& job, Clock clock, int clocks = 0) {
    wire::Packet request = wire::encode_request(job, next_tag());
    if (one_in(25)) {
      request[between(1, static_cast<int>(request.size()) - 1)] ^= 1U << sampler_.below(32);
    }
    events_.push_back({clock, {request}});
    if (clocks != 0) {
      events_.push_back({clock + clocks, {wire::encode_abort(tag_)}});
      aborts_.push_back(events_.back());
    }
  }

  WeightSet noise() {
    return sampler_.network(std::array{4, 24, Network::kMostWeight}[sampler_.below(3)]);
  }

  /// Some loads go back to a part that is held, or skip one and are refused.
  void load_weights() {
    const WeightSet weights = one_in(3) ? noise() : shipped_weights();
    weights_id_ = weights.id();
    const std::vector<NetworkJob> parts = network_jobs(weights);
    // The parts fill the queue while they wait for earlier jobs, so those are aborted first.
    Event event = {now_, {}};
    for (const Event& abort : std::exchange(aborts_, {})) {
      if (abort.clock >= now_) {
        event.requests.push_back(abort.requests.front());
      }
    }
    for (int part = 0; part < std::ssize(parts); ++part) {
      if (part > 0 && one_in(40)) {
        const int other = std::min(between(part - 1, part + 1), wire::kNetworkParts - 1);
        event.requests.push_back(wire::encode_request(parts[other], next_tag()));
      }
      event.requests.push_back(wire::encode_request(parts[part], next_tag()));
    }
    events_.push_back(std::move(event));
    now_ += between(5000, 25'000);
  }

  Position position() {
    if (one_in(3)) {
      return parse_fen(one_in(2) ? kTellingPositions[sampler_.below(kTellingPositions.size())]
                                 : kKnownCounts[sampler_.below(kKnownCounts.size())].fen)
          .position;
    }
    Position position = sampler_.position();
    position.set_halfmove_clock(one_in(6) ? between(85, 100) : sampler_.below(20));
    return position;
  }

  DeepenJob deepen_job(Purpose purpose) {
    DeepenJob job;
    job.position = position();
    job.salt = one_in(4) ? std::uint64_t{word()} << 32U | word() : 0;
    job.purpose = purpose;
    job.contexts = purpose == Purpose::Shared ? between(1, 8) : 1;
    job.first_depth = one_in(8) ? between(1, wire::kMaxDeepenDepth) : between(1, 3);
    job.last_depth = one_in(2)
                         ? wire::kMaxDeepenDepth
                         : std::min(job.first_depth + sampler_.below(5), wire::kMaxDeepenDepth);
    if (one_in(4)) {
      job.alpha = one_in(4) ? between(-kInfinity, kMate) : between(-300, 300);
      job.beta = std::min(job.alpha + (one_in(2) ? 1 : between(1, 500)), kInfinity);
    }
    job.margin = one_in(3) ? 0 : between(1, one_in(4) ? DeepenJob::kMostMargin : 20);
    job.node_limit = one_in(3) ? between(1, 1000) : 0;
    job.techniques &= one_in(2) ? ~0U : word() | (one_in(2) ? word() : 0);
    job.grade_draws = one_in(3);
    job.age = age_ = one_in(3) ? sampler_.below(DeepenJob::kAges) : age_;
    job.weights_id = one_in(40) ? word() : weights_id_;
    add_lists(job);
    return job;
  }

  /// Positions a few plies on are named as the game's, and some listed moves are illegal.
  void add_lists(DeepenJob& job) {
    for (int keys = one_in(3) ? between(1, wire::kMaxGameKeys) : 0; keys > 0; --keys) {
      job.game_keys.push_back(DeepenJob::game_key(wander(job.position).key() ^ job.salt));
    }
    for (int moves = one_in(5) ? between(1, one_in(4) ? wire::kMaxRootMoves : 6) : 0; moves > 0;
         --moves) {
      job.root_moves.push_back(some_move(job.position));
    }
  }

  Move some_move(const Position& position) {
    const auto moves = legal_moves(position);
    return moves.empty() || one_in(5)
               ? Move::from_bits(between(1, 0x7fff))
               : moves[sampler_.below(static_cast<int>(moves.size()))].move();
  }

  Position wander(Position position) {
    for (int plies = between(1, 3); plies > 0; --plies) {
      if (const auto moves = legal_moves(position); !moves.empty()) {
        position.play(moves[sampler_.below(static_cast<int>(moves.size()))].move());
      }
    }
    return position;
  }

  /// Its entries are for positions that `search` will meet, and are as often wrong as right.
  void exchange(const DeepenJob& search, Clock clock) {
    ExchangeJob job;
    job.most_entries = sampler_.below(wire::kMaxEntries + 1);
    job.entry_depth = sampler_.below(5);
    job.report_depth = sampler_.below(5);
    for (int entries = sampler_.below(one_in(8) ? wire::kMaxEntries + 1 : 6); entries > 0;
         --entries) {
      const Position position = wander(search.position);
      const int most = one_in(6) ? wire::kMaxTableScore : 200;
      job.to_card.push_back({position.key() ^ search.salt, one_in(6) ? Move{} : some_move(position),
                             between(-most, most), sampler_.below(one_in(4) ? 32 : 8),
                             static_cast<Bound>(sampler_.below(4))});
    }
    send(job, clock);
  }

  /// One long shared job, as in a game.
  void play_a_move() {
    DeepenJob job = deepen_job(Purpose::Shared);
    job.contexts = one_in(4) ? between(8, 15) : DeepenJob::kMostContexts;
    job.forget = one_in(10);
    if (!one_in(4)) {
      job.first_depth = one_in(4) ? between(9, 14) : 1;
      job.last_depth = wire::kMaxDeepenDepth;
      job.node_limit = 0;
    }
    run_beside_exchanges(job,
                         between(2000, one_in(3) ? 200'000 : 25'000) + (job.forget ? 12'000 : 0));
  }

  void run_beside_exchanges(const DeepenJob& job, int clocks) {
    send(job, now_, clocks);
    const int gap = one_in(3) ? 12'000 : 2000;
    for (int after = sampler_.below(gap); after < clocks; after += between(200, gap)) {
      exchange(job, now_ + after);
    }
    now_ += clocks - sampler_.below(300);
  }

  /// A pawn ending fills the line. With no reductions, the deepest iteration fills the stack; and a
  /// move that is listed again and again fills the list of deferred moves.
  void go_to_extremes() {
    const bool ending = !one_in(4);
    DeepenJob job;
    job.position = parse_fen(ending ? kTellingPositions[sampler_.below(2)] : kTwoKnights).position;
    job.purpose = Purpose::Shared;
    job.contexts = DeepenJob::kMostContexts;
    job.first_depth = ending ? between(1, wire::kMaxDeepenDepth) : 2;
    job.last_depth = wire::kMaxDeepenDepth;
    job.margin = between(0, 20);
    job.age = age_;
    job.weights_id = weights_id_;
    const int clocks = between(10'000, ending ? 100'000 : 30'000);
    if (!ending && clocks % 2 == 0) {
      job.first_depth = wire::kMaxDeepenDepth;
      job.techniques &= ~static_cast<unsigned>(Technique::Reductions);
    } else if (!ending) {
      job.first_depth = 4;
      job.root_moves.assign(wire::kMaxRootMoves, parse_legal_uci(job.position, "b1d2"));
      job.root_moves.front() = parse_legal_uci(job.position, "c2c4");
    }
    run_beside_exchanges(job, clocks);
  }

  /// Jobs of every kind, side by side.
  void mix_jobs() {
    for (int jobs = between(4, 16); jobs > 0; --jobs) {
      const int kind = sampler_.below(12);
      if (kind == 0) {
        send(sampler_.perft_job(position(), 3), now_, 20'000);
      } else if (kind == 1) {
        send(sampler_.generate_job(position()), now_);
      } else {
        const DeepenJob job = deepen_job(static_cast<Purpose>(kind % 4));
        send(job, now_, one_in(8) ? between(1, 200) : between(200, 45'000));
        exchange(job, now_ + sampler_.below(20'000));
      }
      now_ += sampler_.below(one_in(3) ? 3000 : 50);
    }
    now_ += sampler_.below(25'000);
  }

  Sampler sampler_;
  Clock end_;
  Clock now_ = 0;
  std::vector<Event> events_;
  std::vector<Event> aborts_;
  int tag_ = 0;
  int age_ = 0;
  std::uint32_t weights_id_ = 0;
};

}  // namespace

std::vector<Event> scenario(int seed, Clock clocks) { return Writer(seed, clocks).write(); }

}  // namespace quadrille::scoreboard
