// Parts whose faults the link would hide, or would take millions of clocks to show.
#include <random>

#include "Vcrossing.h"
#include "Vlights.h"
#include "rtl/simulation.hpp"
#include "support/catch.hpp"

namespace quadrille::testing {

TEST_CASE("An asynchronous FIFO gives each word once and in order, however full it gets",
          "[parts]") {
  constexpr unsigned kRoom = 16 + 1;  // with the word that is on offer
  const int seed = GENERATE(range(1, 13));
  Simulated<Vcrossing> crossing(seed);
  std::minstd_rand random(seed);
  const auto pulse = [&](std::uint8_t& clock) {
    for (const int level : {0, 1}) {
      clock = level;
      crossing.eval();
    }
  };
  crossing.write_rst_ni = crossing.read_rst_ni = 0;
  pulse(crossing.write_clk_i);
  pulse(crossing.read_clk_i);
  crossing.write_rst_ni = crossing.read_rst_ni = 1;

  unsigned written = 0;
  unsigned read = 0;
  unsigned fullest = 0;
  for (int spell = 0; spell < 40; ++spell) {
    const unsigned writers_percent = 5 + random() % 90;
    for (int step = 0; step < 200; ++step) {
      if (random() % 100 < writers_percent) {
        crossing.valid_i = random() % 4 != 0;
        crossing.data_i = written % 256;
        written += crossing.valid_i & crossing.ready_o;
        pulse(crossing.write_clk_i);
      } else {
        crossing.ready_i = random() % 4 != 0;
        REQUIRE((crossing.valid_o == 0 || (read < written && crossing.data_o == read % 256)));
        read += crossing.valid_o & crossing.ready_i;
        pulse(crossing.read_clk_i);
      }
      fullest = std::max(fullest, written - read);
    }
  }
  CHECK(fullest == kRoom);
  CHECK(read > 1000);
}

TEST_CASE("A light stays lit for long enough to see, and the heartbeat blinks", "[parts]") {
  // At 1 kHz, a clock is a millisecond.
  Simulated<Vlights> lights(1);
  lights.rst_ni = 0;
  lights.clock();
  lights.rst_ni = lights.traffic_i = lights.error_i = 1;
  int alive = 0;
  int traffic = 0;
  int error = 0;
  for (int clock = 0; clock < 2048; ++clock) {
    lights.clock();
    lights.traffic_i = lights.error_i = 0;
    alive += lights.alive_o;
    traffic += lights.traffic_o;
    error += lights.error_o;
  }
  CHECK(alive == 1024);
  CHECK(traffic == 3 * 32);
  CHECK(error == 31 * 32);
}

}  // namespace quadrille::testing
