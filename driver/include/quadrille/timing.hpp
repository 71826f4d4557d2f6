// What a card can tell its host about time.
#pragma once

#include <chrono>

namespace quadrille {

using Seconds = std::chrono::duration<double>;

struct LinkPace {
  Seconds round_trip{};
  double bytes_a_second = 0;  ///< towards the card
};

/// Simulated time, which passes only while the host waits for a card or says that it has worked.
class ModelledTime {
 public:
  ModelledTime() = default;
  ModelledTime(const ModelledTime&) = delete;
  ModelledTime& operator=(const ModelledTime&) = delete;
  virtual ~ModelledTime() = default;

  [[nodiscard]] virtual Seconds now() const = 0;
  virtual void spend(Seconds host_work) = 0;
  /// How long jobs have held a context so far, averaged over the contexts.
  [[nodiscard]] virtual Seconds busy() const = 0;
};

}  // namespace quadrille
