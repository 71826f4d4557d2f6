#include "search/features.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "common/text.hpp"
#include "quadrille/error.hpp"

namespace quadrille {

Features Features::parse(std::string_view names) {
  std::string spaced(names);
  std::ranges::replace(spaced, ',', ' ');
  unsigned bits = 0;
  for (const std::string_view name : split_words(spaced)) {
    const auto* const found = std::ranges::find(kFeatureNames, name);
    if (found == kFeatureNames.end()) {
      throw InputError(fmt::format("{} is not a feature of the search, which has {}", quote(name),
                                   fmt::join(kFeatureNames, ", ")));
    }
    bits |= 1U << (found - kFeatureNames.begin());
  }
  return Features(bits);
}

}  // namespace quadrille
