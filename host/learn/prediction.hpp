#pragma once

#include <cmath>

namespace quadrille::learn {

/// How much of a later prediction's lesson reaches the mover's turn before it.
inline constexpr double kLambda = 0.95;

/// The chance of winning, with a draw as half a win.
inline double prediction(double value) { return 1 / (1 + std::exp(-value)); }

}  // namespace quadrille::learn
