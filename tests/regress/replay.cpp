// Plays a saved case on the Verilated core, and writes its waveform.
#include <fmt/format.h>

#include "os/output_file.hpp"
#include "regress/report.hpp"
#include "rtl/core_transport.hpp"
#include "rtl/waveform.hpp"

int main(int argc, char** argv) try {
  using namespace quadrille;
  if (argc != 3 || !std::string_view(argv[2]).ends_with(".fst")) {
    fmt::print(stderr, "usage: replay FILE.case FILE.fst\n");
    return 2;
  }
  const regress::Case played = regress::load_case(argv[1]);
  const AppendedFile writable(argv[2]);
  CoreTransport<Vwatched> core(played.seed);
  const Waveform waveform(core.core(), argv[2]);
  const regress::Outcome outcome = play(played, regress::streams_of(core));
  if (!outcome.difference) {
    fmt::print(
        "No difference. If the RTL is as it was, suspect a missing reset: this model starts with "
        "other random values.\n");
    return 0;
  }
  fmt::print("{}The waveform ends there, after {} clocks.\n", report(played, *outcome.difference),
             outcome.clocks);
  return 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
