#pragma once

#include <verilated_fst_c.h>

#include <string>

#include "Vwatched.h"
#include "quadrille/error.hpp"
#include "rtl/simulation.hpp"

namespace quadrille {

/// Records a core's signals from now until this is destroyed, which must be before the core is.
/// A clock is shown as 10 ns.
class Waveform {
 public:
  Waveform(Simulated<Vwatched>& core, const std::string& path) {
    constexpr int kAllLevels = 99;
    core.trace(&file_, kAllLevels);
    file_.open(path.c_str());
    if (!file_.isOpen()) {
      throw InputError("cannot write the waveform " + path);
    }
    core.after_edge = [this] { file_.dump(nanoseconds_ += 5); };
  }
  Waveform(const Waveform&) = delete;
  Waveform& operator=(const Waveform&) = delete;
  ~Waveform() { file_.close(); }

 private:
  VerilatedFstC file_;
  std::uint64_t nanoseconds_ = 0;
};

}  // namespace quadrille
