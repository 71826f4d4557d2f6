#pragma once

#include <cstdint>

#include "quadrille/timing.hpp"

namespace quadrille {

/// The host's clock beside a timed card. The engine says what it has done, and the model what that
/// costs.
class ModelledHost {
 public:
  enum class Work { Node, Job, Entry, ProofNode, ProofBranch };

  ModelledHost() = default;
  ModelledHost(const ModelledHost&) = delete;
  ModelledHost& operator=(const ModelledHost&) = delete;
  virtual ~ModelledHost() = default;

  [[nodiscard]] virtual Seconds now() const = 0;
  virtual void charge(Work work, std::uint64_t count) = 0;
};

}  // namespace quadrille
