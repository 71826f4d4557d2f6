#pragma once

#include <verilated_fst_c.h>

#include <memory>
#include <system_error>

#include "Vwatched.h"
#include "rtl/simulation.hpp"
#include "rtl/watched_rtl.hpp"

namespace quadrille {

/// Records a core's signals from now until this is destroyed, which must be before the core is.
/// A clock is shown as 10 ns.
class Waveform {
 public:
  Waveform(Simulated<Vwatched>& core, TraceTarget target);
  Waveform(const Waveform&) = delete;
  Waveform& operator=(const Waveform&) = delete;
  ~Waveform();

  /// After which nothing more is recorded.
  [[nodiscard]] std::error_code failure() const { return failure_; }

 private:
  template <typename Write>
  void attempt(Write write);

  TraceTarget target_;
  std::unique_ptr<VerilatedFstC> file_ = std::make_unique<VerilatedFstC>();
  std::uint64_t nanoseconds_ = 0;
  std::error_code failure_;
};

}  // namespace quadrille
