// Models merged counts of the start position on the perft image, from a sample of their jobs.
#include <fmt/format.h>

#include <chrono>

#include "cards/open_card.hpp"
#include "jobs/batch.hpp"
#include "perft/deep_count.hpp"

namespace quadrille {
namespace {

/// Evenly spaced. The last jobs leave contexts idle, so a sample errs on the slow side.
void model(const Frontier& frontier, int depth, std::size_t samples) {
  const CardSet cards(open_card("timed:ecpix5-85f-perft"));
  const std::size_t entries = frontier.entries().size();
  std::vector<PerftJob> jobs(samples);
  for (std::size_t index = 0; index < samples; ++index) {
    jobs[index].position = frontier.entries()[index * entries / samples].position.unpack();
    jobs[index].depth = depth - frontier.depth();
  }
  run_batch(cards, std::span(jobs));
  const CardSet::Modelled sample = *cards.modelled();
  fmt::print("modelled: perft {} --merge takes {:.0f} s, from {} of its {} jobs, {:.0f}% busy\n",
             depth,
             sample.time.count() * static_cast<double>(entries) / static_cast<double>(samples),
             samples, entries, 100 * sample.busy_share());
}

void model_both() {
  const CardSet cards(open_card("timed:ecpix5-85f-perft"));
  queue::Queue queue(queue::seats_for_contexts(cards));
  const auto start = std::chrono::steady_clock::now();
  // Depth 11 splits there too, as the next ply's positions do not fit the memory.
  const Frontier frontier = DeepCounter(queue, {.merges = true}).split(Position(), 10);
  fmt::print("measured: the host splits at depth {} in {:.1f} s\n", frontier.depth(),
             Seconds(std::chrono::steady_clock::now() - start).count());
  model(frontier, 10, 5000);
  model(frontier, 11, 1000);
}

}  // namespace
}  // namespace quadrille

int main() try { quadrille::model_both(); } catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
