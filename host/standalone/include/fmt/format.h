// Stands in for fmt.
#pragma once

#include "standalone/format.hpp"

namespace fmt {
using quadrille::standalone::format;
using quadrille::standalone::join;
}  // namespace fmt
