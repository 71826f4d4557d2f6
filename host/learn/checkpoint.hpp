// What `learn network` saves after each epoch. docs/learning.md gives its layout.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "learn/trainer.hpp"

namespace quadrille::learn {

struct EpochLoss {
  double training;
  double held_out;
};

struct Checkpoint {
  std::string settings;
  std::vector<std::uint64_t> games;  ///< read from each source
  std::uint32_t games_checksum = 0;
  std::vector<EpochLoss> losses;  ///< of each finished epoch
  TrainerState state;

  [[nodiscard]] std::string to_bytes() const;
  /// Throws InputError, naming the cause.
  static Checkpoint load(const std::string& path);
};

}  // namespace quadrille::learn
