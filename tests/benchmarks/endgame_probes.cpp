// For each named table in a folder: checks every position against its moves, and times a probe.

#include <fmt/format.h>

#include <chrono>

#include "endgame/folder.hpp"
#include "quadrille/fen.hpp"
#include "quadrille/timing.hpp"
#include "support/endgame_rules.hpp"

namespace quadrille::testing {
namespace {

/// The best of several rounds, the first of which unpacks the table.
template <typename Work>
double nanoseconds_each(std::span<const Position> positions, Work work) {
  Seconds best = Seconds::max();
  for (int round = 0; round < 7; ++round) {
    const auto start = std::chrono::steady_clock::now();
    int sum = 0;
    for (const Position& position : positions) {
      sum ^= work(position);
    }
    [[maybe_unused]] const volatile int kept = sum;
    best = std::min<Seconds>(best, std::chrono::steady_clock::now() - start);
  }
  return 1e9 * best.count() / static_cast<double>(positions.size());
}

void time_probes(const endgame::Tables& tables, const endgame::Layout& layout) {
  std::mt19937 random(1);
  std::vector<Position> positions(200'000);
  std::ranges::generate(positions, [&] { return any_position(layout, random); });
  const double probe = nanoseconds_each(positions, [&](const Position& position) {
    return tables.covers(position) ? tables.score(position) : 0;
  });
  GenerateJob job;
  const double list = nanoseconds_each(positions, [&](const Position& position) {
    job.position = position;
    generate_moves(job);
    return job.found;
  });
  fmt::print("measured: {}: {:.0f} ns a probe, and {:.0f} ns to generate the moves\n",
             layout.material().name(), probe, list);
}

void check_whole(const endgame::Tables& tables, const endgame::Layout& layout) {
  for (endgame::Index index = 0; index < layout.size(); ++index) {
    if (layout.is_used(index) && !follows_from_its_moves(tables, layout.position(index))) {
      throw std::runtime_error("the table is wrong about " + to_fen(layout.position(index)));
    }
  }
}

}  // namespace
}  // namespace quadrille::testing

int main(int argc, char** argv) try {
  using namespace quadrille;
  if (argc < 3) {
    throw std::invalid_argument("usage: endgame_probes FOLDER ENDING...");
  }
  const auto tables = endgame::open_tables(argv[1]);
  for (const char* name : std::span(argv + 2, argv + argc)) {
    const endgame::Layout layout(endgame::Material::parse(name));
    if (tables->find(layout.material()) == nullptr) {
      throw std::invalid_argument(fmt::format("there is no table of {}", name));
    }
    testing::check_whole(*tables, layout);
    testing::time_probes(*tables, layout);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
