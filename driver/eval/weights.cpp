#include "quadrille/weights.hpp"

#include <zlib.h>

#include "eval/weight_set.hpp"

namespace quadrille {
namespace {

class WeightChecksum {
 public:
  explicit WeightChecksum(const Weights& tables) {
    for (const auto& table : tables.squares) {
      for (const Weight weight : table) {
        add(weight.opening);
        add(weight.ending);
      }
    }
    add(tables.tempo);
  }

  void add(std::int16_t value) {
    const std::array<Bytef, 2> bytes = {static_cast<Bytef>(value), static_cast<Bytef>(value >> 8)};
    sum_ = crc32(sum_, bytes.data(), bytes.size());
  }
  void add(const Network::Row& row) {
    sum_ = crc32(sum_, reinterpret_cast<const Bytef*>(row.data()), row.size());
  }
  [[nodiscard]] std::uint32_t value() const { return static_cast<std::uint32_t>(sum_); }

 private:
  uLong sum_ = 0;
};

}  // namespace

std::uint32_t Weights::id() const {
  // Saved matches and journals hold ids of this width.
  constexpr std::uint32_t kIdMask = 0xffffff;
  return WeightChecksum(*this).value() & kIdMask;
}

std::uint32_t WeightSet::id() const {
  if (!network) {
    return tables.id();
  }
  WeightChecksum sum(tables);
  for (const Network::Row& row : network->weights) {
    sum.add(row);
  }
  sum.add(network->biases);
  for (const Network::Output& output : network->outputs) {
    sum.add(output.weights[0]);
    sum.add(output.weights[1]);
    sum.add(output.bias);
  }
  return sum.value();
}

}  // namespace quadrille
