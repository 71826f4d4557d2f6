// The platform's times, against what the parts of each link allow.
#ifdef QUADRILLE_HAS_SYSTEMC
#include "cards/open_card.hpp"
#include "jobs/batch.hpp"
#include "jobs/leaf_count.hpp"
#include "protocol/codec.hpp"
#include "support/catch.hpp"

namespace quadrille::testing {
namespace {

CardSet on_link(const std::string& link, const std::string& card = "timed:ulx3s-85f") {
  return open_cards({card}, 1, {.link = link});
}

template <typename Work>
double microseconds(const CardSet& cards, Work work) {
  const Seconds before = cards.modelled().value().time;
  work();
  return 1e6 * (cards.modelled().value().time - before).count();
}

}  // namespace

TEST_CASE("A round trip takes what the bus, the chip and the wire need") {
  // A request of 52 bytes and a reply of 84, with their frames. Behind an FTDI chip, the end of a
  // reply also waits for the latency timer of 1 ms.
  const auto [link, least, most] = GENERATE(table<std::string, double, double>(
      {{"uart-3m", 1000, 4000}, {"uart-12m", 250, 1500}, {"usb-hs", 125, 400}, {"pcie", 8, 15}}));
  const CardSet cards = on_link(link);
  constexpr int kTrips = 50;
  const double each = microseconds(cards,
                                   [&] {
                                     for (int trip = 0; trip < kTrips; ++trip) {
                                       GenerateJob job;
                                       cards[0].run(job);
                                     }
                                   }) /
                      kTrips;
  CAPTURE(link);
  CHECK(each >= least);
  CHECK(each <= most);
}

TEST_CASE("A UART carries jobs no faster than its rate, and not much slower") {
  const auto [link, baud] =
      GENERATE(table<std::string, double>({{"uart-3m", 3e6}, {"uart-12m", 12e6}}));
  const CardSet cards = on_link(link);
  std::vector<PerftJob> jobs(2000);
  double wire_time = 0;
  for (PerftJob& job : jobs) {
    wire_time += 1e6 * 10 * 4 * static_cast<double>(wire::encode_request(job, 0).size()) / baud;
  }
  const double taken = microseconds(cards, [&] { run_batch(cards, std::span(jobs)); });
  CHECK(taken > wire_time);
  CHECK(taken < 2 * wire_time);
}

TEST_CASE("A board's clock sets its speed") {
  const auto time_on = [](const std::string& card) {
    const CardSet cards = on_link("pcie", card);
    return microseconds(cards, [&] { CHECK(count_leaves(cards, Position(), 5) == 4'865'609); }) *
           cards[0].identity().clock_khz;
  };
  CHECK(std::abs(time_on("timed:ecpix5-85f") / time_on("timed:ulx3s-85f") - 1) < 0.02);
}

#ifdef QUADRILLE_HAS_RTL
TEST_CASE("The RTL on the platform takes as long as the model of it") {
  const std::string link = GENERATE("uart-12m", "pcie");
  const auto time_on = [&](const std::string& card) {
    const CardSet cards = on_link(link, card);
    return microseconds(cards, [&] { CHECK(count_leaves(cards, Position(), 5) == 4'865'609); });
  };
  CHECK(std::abs(time_on("timed:ulx3s-85f") / time_on("timed:ulx3s-85f:rtl") - 1) < 0.1);
}
#endif

}  // namespace quadrille::testing
#endif
