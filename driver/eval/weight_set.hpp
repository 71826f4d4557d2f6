#pragma once

#include <memory>

#include "eval/network.hpp"
#include "quadrille/weights.hpp"

namespace quadrille {

/// All that an evaluation knows: piece-square tables, and perhaps a network for what they miss.
struct WeightSet {
  Weights tables;
  std::shared_ptr<const Network> network{};

  /// A checksum. With no network, it is that of the tables.
  [[nodiscard]] std::uint32_t id() const;

  bool operator==(const WeightSet& other) const {
    return tables == other.tables &&
           (network && other.network ? *network == *other.network : network == other.network);
  }
};

}  // namespace quadrille
