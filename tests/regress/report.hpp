#pragma once

#include "regress/play.hpp"

namespace quadrille::regress {

/// The case's requests, if they are few, and the two replies side by side.
std::string report(const Case& played, const Difference& difference);

}  // namespace quadrille::regress
