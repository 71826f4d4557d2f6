// The Zobrist keys, which host and card share.
#pragma once

#include <array>
#include <cstdint>

#include "quadrille/board.hpp"

namespace quadrille {

struct ZobristKeys {
  std::array<std::array<std::array<std::uint64_t, 64>, King + 1>, 2> pieces;
  std::array<std::uint64_t, 64> rights;  ///< by castling rook or en passant square
  std::uint64_t black_moves;
};

inline constexpr ZobristKeys kZobrist = [] {
  std::uint64_t state = 0;
  const auto splitmix = [&state] {
    std::uint64_t value = state += 0x9e3779b97f4a7c15;
    value = (value ^ (value >> 30U)) * 0xbf58476d1ce4e5b9;
    value = (value ^ (value >> 27U)) * 0x94d049bb133111eb;
    return value ^ (value >> 31U);
  };
  ZobristKeys keys{};
  for (auto& color : keys.pieces) {
    for (auto& kind : color) {
      for (auto& key : kind) {
        key = splitmix();
      }
    }
  }
  for (auto& key : keys.rights) {
    key = splitmix();
  }
  keys.black_moves = splitmix();
  return keys;
}();

}  // namespace quadrille
