// libFuzzer's way in. QUADRILLE_PARSER names the parser, whose samples start its corpus.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "fuzz/parsers.hpp"

namespace {

bool (*accepts)(const std::string&) = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* const wanted = std::getenv("QUADRILLE_PARSER");  // NOLINT(concurrency-mt-unsafe)
  for (const auto& parser : quadrille::fuzz::parsers()) {
    if (wanted == nullptr) {
      fmt::print("{}\n", parser.name);
    } else if (parser.name == wanted) {
      accepts = parser.accepts;
      std::filesystem::create_directories(wanted);
      for (std::size_t index = 0; index < parser.samples.size(); ++index) {
        std::ofstream(fmt::format("{}/sample-{}", wanted, index)) << parser.samples[index];
      }
      return 0;
    }
  }
  std::exit(wanted == nullptr ? 0 : 2);  // NOLINT(concurrency-mt-unsafe)
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  accepts({data, size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
