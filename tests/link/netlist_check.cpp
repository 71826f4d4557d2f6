// Runs jobs through the UART pins of a board's synthesised netlist, against the emulator.
#include <fmt/format.h>

#include "boards/boards.hpp"
#include "chess/move_generator.hpp"
#include "link/faulty_cable.hpp"
#include "link/link_transport.hpp"
#include "protocol/network_image.hpp"
#include "protocol/wire_card.hpp"
#include "quadrille/fen.hpp"
#include "selftest/sampler.hpp"
#include "selftest/search_tests.hpp"
#include "support/search_cases.hpp"
#include NETLIST_HEADER

int main() try {
  using namespace quadrille;
  using namespace std::chrono_literals;
  testing::Pins<NETLIST> pins(CLOCK_KHZ * 1e3, 1);
  pins.baud = FAST_BAUD;
  const auto cable = std::make_shared<testing::FaultyCable>(pins);
  const double slowness = std::max(1.0, 3e6 / FAST_BAUD);
  cable->allow(300ms * slowness);
  WireCard card(
      std::make_unique<LinkTransport>(cable, LinkTiming{.retry = 3ms * slowness, .tries = 1}));

  Sampler sampler(1);
  const std::vector<NetworkJob> network = network_jobs(sampler.network(24));
  std::vector<DeepenJob> searches;
  if (card.identity().can(Capability::Search)) {
    card.load(network);
    searches.resize(DeepenJob::kMostContexts);
  }
  for (DeepenJob& job : searches) {
    const std::string_view fen = testing::kRuleCases[sampler.below(testing::kRuleCases.size())];
    job = sampler.deepen_job(parse_fen(fen).position, 8, 400);
    job.weights_id = network.front().weights_id;
    card.submit(job);
  }

  const KnownCount& known = kKnownCounts[1];
  PerftJob perft;
  perft.position = parse_fen(known.fen).position;
  perft.depth = known.depth;
  card.submit(perft);
  std::vector<GenerateJob> jobs(24);
  for (GenerateJob& job : jobs) {
    job = sampler.generate_job(sampler.position());
    card.submit(job);
  }

  card.wait(perft);
  int failed = perft.leaves == known.leaves ? 0 : 1;
  for (const GenerateJob& job : jobs) {
    card.wait(job);
    failed += agrees_with_software(job) ? 0 : 1;
  }
  for (const DeepenJob& job : searches) {
    card.wait(job);
  }
  failed += static_cast<int>(std::ranges::count(agree_with_emulator(searches, network), false));
  fmt::print("{} netlist, build {:08x}: perft gave {}; {} passed, {} failed\n",
             board_name(card.identity().board), card.identity().build_id, perft.leaves,
             1 + std::ssize(jobs) + std::ssize(searches) - failed, failed);
  return failed == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
