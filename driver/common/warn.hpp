#pragma once

#include <functional>
#include <string>

namespace quadrille {

/// Hears of trouble that the work goes on through.
using Warn = std::function<void(const std::string&)>;
inline void warn_nobody(const std::string& /*warning*/) {}

}  // namespace quadrille
