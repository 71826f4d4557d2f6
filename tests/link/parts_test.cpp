// Parts whose faults the link would hide, or would take millions of clocks to show.
#include <random>

#include "Vcrossing.h"
#include "Vlights.h"
#include "Vsdram_pins.h"
#include "rtl/sdram_chip.hpp"
#include "rtl/simulation.hpp"
#include "support/catch.hpp"

namespace quadrille::testing {
namespace {

class Crossing : public Simulated<Vcrossing> {
 public:
  explicit Crossing(int seed) : Simulated(seed) {
    write_rst_ni = read_rst_ni = 0;
    pulse(write_clk_i);
    pulse(read_clk_i);
    write_rst_ni = read_rst_ni = 1;
  }

  void pulse(std::uint8_t& pin) {
    for (const int level : {0, 1}) {
      pin = level;
      eval();
    }
  }
};

}  // namespace

TEST_CASE("An asynchronous FIFO gives each word once and in order, however full it gets",
          "[parts]") {
  constexpr unsigned kRoom = 16 + 1;  // with the word that is on offer
  const int seed = GENERATE(range(1, 13));
  Crossing crossing(seed);
  std::minstd_rand random(seed);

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
        crossing.pulse(crossing.write_clk_i);
      } else {
        crossing.ready_i = random() % 4 != 0;
        REQUIRE((crossing.valid_o == 0 || (read < written && crossing.data_o == read % 256)));
        read += crossing.valid_o & crossing.ready_i;
        crossing.pulse(crossing.read_clk_i);
      }
      fullest = std::max(fullest, written - read);
    }
  }
  CHECK(fullest == kRoom);
  CHECK(read > 1000);
}

TEST_CASE("An asynchronous FIFO passes a word in every clock", "[parts]") {
  constexpr int kLatency = 3;
  Crossing crossing(1);
  crossing.valid_i = crossing.ready_i = 1;
  int read = 0;
  for (int clock = 0; clock < 100; ++clock) {
    read += crossing.valid_o;
    crossing.pulse(crossing.write_clk_i);
    crossing.pulse(crossing.read_clk_i);
  }
  CHECK(read == 100 - kLatency);
}

TEST_CASE("The ULX3S's top level meets its SDRAM on the chip's own clock edge", "[parts]") {
  const bool inverts = GENERATE(false, true);
  Simulated<Vsdram_pins> board(1);
  std::minstd_rand noise(1);
  const auto set_clock = [&](int level) {
    board.clk_i = level;
    board.eval();
    REQUIRE(board.chip_clk_o != level);
  };
  board.chip_drives_i = board.button_ni = 0;
  for (int clock = 0; clock < 3; ++clock) {
    set_clock(0);
    set_clock(1);
  }
  board.button_ni = 1;
  SdramChip chip(1);
  for (int clock = 0; clock < 20'000 && board.done_o == 0; ++clock) {
    REQUIRE(board.enabled_o == 1);
    const auto word =
        chip.clock({board.command_o, board.bank_o, board.address_o,
                    board.driven_o != 0 ? std::optional(board.data_o) : std::nullopt});
    board.chip_drives_i = word.has_value();
    board.chip_data_i = word.value_or(0) ^ (inverts ? 1U << 15U : 0U);
    board.eval();
    set_clock(0);
    // The chip holds its word for only a moment after that edge.
    board.chip_data_i = noise();
    board.eval();
    set_clock(1);
    board.chip_drives_i = 0;
    board.eval();
  }
  CHECK(board.done_o == 1);
  CHECK((board.wrong_o != 0) == inverts);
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
