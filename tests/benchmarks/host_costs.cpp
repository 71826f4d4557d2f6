// Compares the time that the platform charges the host with what the same work takes here.
#include "emulator/host_costs.hpp"

#include <fmt/format.h>

#include <chrono>

#include "cards/open_card.hpp"
#include "cards/timed_cards.hpp"
#include "emulation/emulation.hpp"
#include "engine/bench.hpp"
#include "engine/engine.hpp"
#include "mate/solver.hpp"
#include "protocol/card_codec.hpp"
#include "quadrille/fen.hpp"

namespace quadrille {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kRounds = 3;

struct Times {
  Seconds wall{};
  Seconds modelled{};
};

/// Returns the nodes.
double run_bench(Card& card, Times& times) {
  Engine engine;
  double nodes = 0;
  for (const std::string_view fen : kBenchPositions) {
    engine.new_game();
    const auto start = Clock::now();
    const SearchResult result = engine.search(card, Game(parse_fen(fen).position), {.depth = 15});
    times.wall += Clock::now() - start;
    times.modelled += result.elapsed;
    nodes += static_cast<double>(result.nodes);
  }
  return nodes;
}

void report(std::string_view work, Times times, double count) {
  fmt::print("{}: charged {:.0f} ns, measured {:.0f} ns\n", work,
             1e9 * times.modelled.count() / count, 1e9 * times.wall.count() / count);
}

void compare_alone() {
  Times real;
  Times charged;
  run_bench(*open_card("emulator"), real);
  const double nodes = run_bench(*open_card("timed:host"), charged);
  report("a node, alone", {real.wall, charged.modelled}, nodes);
}

/// Returns the nodes.
double run_proofs(std::string_view card, Times& times) {
  const CardSet cards(open_card(card));
  ModelledTime* const time = cards[0].modelled_time();
  queue::Queue queue(queue::seats_for_contexts(cards));
  mate::Solver solver(queue, {}, time != nullptr ? modelled_host(*time) : nullptr);
  mate::Solution solution;
  const auto start = Clock::now();
  for (const std::string_view fen : kBenchPositions) {
    solver.forget();
    solver.find_keys(parse_fen(fen).position, 5, solution);
  }
  times = {Clock::now() - start, time != nullptr ? time->now() : Seconds()};
  return static_cast<double>(solution.nodes);
}

void compare_proofs() {
  Times real;
  Times charged;
  run_proofs("emulator", real);
  const double nodes = run_proofs("timed:host", charged);
  report("a node of a proof", {real.wall, charged.modelled}, nodes);
}

void compare_coding() {
  constexpr int kJobs = 1'000'000;
  DeepenJob job;
  const wire::Packet reply =
      wire::encode_reply({wire::RequestHeader::unpack(wire::encode_request(job, 0)[0]), job});
  const auto start = Clock::now();
  for (int index = 0; index < kJobs; ++index) {
    job.nodes = static_cast<std::uint32_t>(wire::encode_request(job, 0).size());
    wire::decode_reply(reply, job);
  }
  report("a job, of which encoding and decoding are measured",
         {Clock::now() - start, kJobs * timed::host_costs::kJob}, kJobs);
}

}  // namespace
}  // namespace quadrille

int main() try {
  for (int round = 0; round < quadrille::kRounds; ++round) {
    quadrille::compare_alone();
  }
  quadrille::compare_proofs();
  quadrille::compare_coding();
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
