#pragma once

#include <functional>
#include <string>
#include <system_error>

namespace quadrille {

/// Where an FST waveform goes.
struct TraceTarget {
  std::string path;
  /// Hears that the file is whole, or why it is not. It must not throw.
  std::function<void(std::error_code)> closed;
};

}  // namespace quadrille
