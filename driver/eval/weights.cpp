#include "quadrille/weights.hpp"

#include <zlib.h>

namespace quadrille {

std::uint32_t Weights::id() const {
  uLong sum = crc32(0, nullptr, 0);
  const auto add = [&](std::int16_t value) {
    const std::array<Bytef, 2> bytes = {static_cast<Bytef>(value), static_cast<Bytef>(value >> 8)};
    sum = crc32(sum, bytes.data(), bytes.size());
  };
  for (const auto& table : squares) {
    for (const Weight weight : table) {
      add(weight.opening);
      add(weight.ending);
    }
  }
  add(tempo);
  return sum & wire::RulesWord::kWeightsMask;
}

}  // namespace quadrille
