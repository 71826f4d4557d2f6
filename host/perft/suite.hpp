// Perft suites: EPD whose operations are counts, as in `D3 8902`.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formats/epd.hpp"

namespace quadrille {

struct SuiteEntry {
  int line = 0;
  Position position;
  std::map<int, std::uint64_t> counts;  ///< by depth

  /// The greatest depth whose count is at most `most_leaves`.
  [[nodiscard]] std::optional<int> deepest_within(std::uint64_t most_leaves) const;
};

/// Throws InputError.
SuiteEntry suite_entry_of(const EpdRecord& record);

}  // namespace quadrille
