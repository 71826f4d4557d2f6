#include "chess/material_key.hpp"

#include "common/processor.hpp"

namespace quadrille {

QUADRILLE_FOR_EACH_PROCESSOR std::uint64_t material_key(const Position& position) {
  std::uint64_t key = 0;
  for (const Kind kind : {Pawn, Knight, Bishop, Rook, Queen}) {
    key = key << 8U | std::popcount(position.pieces(White, kind)) << 4U |
          std::popcount(position.pieces(kind));
  }
  return key;
}

}  // namespace quadrille
