#include "search/features.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "common/text.hpp"
#include "quadrille/error.hpp"

namespace quadrille {

Features Features::parse(std::string_view names) {
  std::string spaced(names);
  std::ranges::replace(spaced, ',', ' ');
  std::vector<std::string_view> known(kFeatureNames.begin(), kFeatureNames.end());
  known.insert(known.end(), kCardFeatureNames.begin(), kCardFeatureNames.end());
  Bits bits = 0;
  for (const std::string_view name : split_words(spaced)) {
    const auto found = std::ranges::find(known, name);
    if (found == known.end()) {
      throw InputError(fmt::format("{} is not a feature of the search, which has {}", quote(name),
                                   fmt::join(known, ", ")));
    }
    bits |= Bits{1} << (found - known.begin());
  }
  return Features(bits);
}

}  // namespace quadrille
