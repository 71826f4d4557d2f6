// Compares the time that the platform charges the host with what the same work takes here.
#include "timed/host_costs.hpp"

#include <fmt/format.h>

#include <chrono>

#include "cards/open_card.hpp"
#include "emulator/card_codec.hpp"
#include "quadrille/fen.hpp"
#include "search/bench_positions.hpp"
#include "search/engine.hpp"

namespace quadrille {
namespace {

using Clock = std::chrono::steady_clock;

struct Times {
  Seconds wall{};
  Seconds modelled{};
};

/// Adds up the time spent inside a card, which is not the search's own.
class WatchedCard final : public Card {
 public:
  explicit WatchedCard(std::unique_ptr<Card> inner) : inner_(std::move(inner)) {}

  [[nodiscard]] const Identity& identity() const override { return inner_->identity(); }
  void submit(GenerateJob& job) override { inner_->submit(job); }
  void submit(PerftJob& job) override { inner_->submit(job); }
  void submit(IdentifyJob& job) override { inner_->submit(job); }
  void submit(WeightsJob& job) override { inner_->submit(job); }
  void submit(SearchJob& job) override {
    watch([&] { inner_->submit(job); });
  }
  void abort(Job& job) override { inner_->abort(job); }
  void abandon(Job& job) override {
    watch([&] { inner_->abandon(job); });
  }
  void poll() override {
    watch([&] { inner_->poll(); });
  }
  void exchange() override {
    watch([&] { inner_->exchange(); });
  }
  [[nodiscard]] std::optional<LinkPace> pace() const override { return inner_->pace(); }
  [[nodiscard]] ModelledTime* modelled_time() const override { return inner_->modelled_time(); }
  [[nodiscard]] Times inside() const { return inside_; }

 private:
  template <typename Call>
  void watch(Call call) {
    const auto start = Clock::now();
    const Seconds modelled_start = modelled_time()->now();
    call();
    inside_.wall += Clock::now() - start;
    inside_.modelled += modelled_time()->now() - modelled_start;
  }

  std::unique_ptr<Card> inner_;
  Times inside_;
};

/// Returns the nodes that the host searched.
double run_bench(Card& card, Times& times) {
  Engine engine;
  double nodes = 0;
  for (const std::string_view fen : kBenchPositions) {
    engine.new_game();
    const auto start = Clock::now();
    const SearchResult result = engine.search(card, Game(parse_fen(fen).position), {.depth = 15});
    times.wall += Clock::now() - start;
    times.modelled += result.elapsed;
    nodes += static_cast<double>(result.nodes - result.card_nodes);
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

void compare_in_crew() {
  WatchedCard card(open_card("timed:ulx3s-85f", {.link = "usb-hs"}));
  Times times;
  const double nodes = run_bench(card, times);
  report("a node, with its share of the scheduling",
         {times.wall - card.inside().wall, times.modelled - card.inside().modelled}, nodes);
}

void compare_coding() {
  constexpr int kJobs = 1'000'000;
  SearchJob job;
  const wire::Packet reply =
      emulator::encode_reply({wire::RequestHeader::unpack(wire::encode_request(job, 0)[0]), job});
  const auto start = Clock::now();
  for (int index = 0; index < kJobs; ++index) {
    job.nodes = static_cast<int>(wire::encode_request(job, 0).size());
    wire::decode_reply(reply, job);
  }
  report("a job, of which encoding and decoding are measured",
         {Clock::now() - start, kJobs * timed::host_costs::kJob}, kJobs);
}

}  // namespace
}  // namespace quadrille

int main() try {
  quadrille::compare_alone();
  quadrille::compare_in_crew();
  quadrille::compare_coding();
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
