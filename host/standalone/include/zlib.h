// Stands in for zlib, whose CRC-32 identifies a set of weights.
#pragma once

#include <cstddef>
#include <cstdint>

using Bytef = unsigned char;
using uLong = std::uint32_t;

inline uLong crc32(uLong so_far, const Bytef* bytes, std::size_t size) {
  constexpr uLong kPolynomial = 0xedb88320;
  uLong remainder = ~so_far;
  for (std::size_t index = 0; index < size; ++index) {
    remainder ^= bytes[index];
    for (int bit = 0; bit < 8; ++bit) {
      remainder = remainder >> 1U ^ (remainder & 1U) * kPolynomial;
    }
  }
  return ~remainder;
}
