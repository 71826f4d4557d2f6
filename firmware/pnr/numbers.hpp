// Arithmetic that is the same with every C library, so that a seed gives one placement everywhere.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace quadrille::pnr {

// Within 0.02%.
inline float exponential(float x) {
  const float power = (std::clamp(x, -60.0F, 60.0F) * 1.442695F) + 127;
  const auto whole = static_cast<std::int32_t>(power);
  const float rest = power - static_cast<float>(whole);
  return std::bit_cast<float>(whole << 23) *
         (1 + (rest * (0.695502F + (rest * (0.226270F + (rest * 0.078024F))))));
}

// SplitMix64.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  int below(int bound) {
    return static_cast<int>(((next() >> 32U) * static_cast<std::uint64_t>(bound)) >> 32U);
  }
  int within(int reach) { return below((2 * reach) + 1) - reach; }
  float fraction() { return static_cast<float>(next() >> 40U) / (1U << 24U); }

 private:
  std::uint64_t next() {
    std::uint64_t z = state_ += 0x9E3779B97F4A7C15;
    z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27U)) * 0x94D049BB133111EB;
    return z ^ (z >> 31U);
  }

  std::uint64_t state_;
};

}  // namespace quadrille::pnr
