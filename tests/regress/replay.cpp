// Plays a saved case on the Verilated core, and writes its waveform.
#include <fmt/format.h>

#include "files/output_file.hpp"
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
  const Output output(argv[2], FileKind::Waveform);
  const Staging staging(output);
  CoreTransport<Vwatched> core(played.seed);
  std::error_code failure;
  const regress::Outcome outcome = [&] {
    const Waveform waveform(core.core(),
                            {staging.file(), [&](std::error_code error) { failure = error; }});
    return play(played, regress::streams_of(core));
  }();
  if (failure) {
    throw std::system_error(failure, "cannot write the waveform");
  }
  output.adopt(staging.file());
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
