#pragma once

#include <boost/algorithm/string/split.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "os/system.hpp"

namespace quadrille {

/// The folders of a list such as PATH, empty ones too.
inline std::vector<std::string> path_list(std::string_view text) {
  std::vector<std::string> paths;
  return boost::split(paths, text, [](char letter) { return letter == kPathSeparator; });
}

}  // namespace quadrille
