#pragma once

#include <cstdint>
#include <vector>

#include "quadrille/move.hpp"

namespace quadrille::mate {

struct Defence;

/// A move that mates in `mate_in`, itself included, and in no fewer.
struct Attack {
  Move move{};
  int mate_in = 0;
  /// Every one; or none, if it mates at once or the tree stops here.
  std::vector<Defence> defences;
};

struct Defence {
  Move move{};
  Attack answer;
};

struct Solution {
  std::vector<Attack> keys{};  ///< the shortest first
  /// Every key of so many moves or fewer is here. It is less than was asked if a limit came first.
  int moves_searched = 0;
  std::uint64_t nodes = 0;
};

}  // namespace quadrille::mate
