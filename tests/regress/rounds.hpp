// The regression's stimulus. A round is a case that depends only on its seed.
#pragma once

#include <string_view>

#include "regress/case.hpp"

namespace quadrille::regress {

/// Seeds take the kinds of round in turn, so this many in a row have every kind.
inline constexpr int kRoundsInCycle = 11;

Case round_of(int seed);
std::string_view kind_of_round(int seed);

/// Every kind of request, with a network among them, and that share of them malformed.
Case mixed_requests(int seed, int percent_malformed);

}  // namespace quadrille::regress
