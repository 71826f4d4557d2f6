#pragma once

#include <cstdlib>
#include <memory>
#include <mutex>

#include "timed/stage.hpp"

namespace quadrille::timed {

/// A SystemC simulation of its own. The library knows one current simulation, which can be
/// elaborated only once, and a program may open cards many times.
class Kernel {
 public:
  /// Makes the simulation current for as long as it lives.
  class Turn {
   public:
    explicit Turn(const Kernel& kernel)
        : lock_(mutex()),
          outer_(std::exchange(sc_core::sc_curr_simcontext, kernel.context_.get())) {}
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() { sc_core::sc_curr_simcontext = outer_; }

   private:
    std::scoped_lock<std::recursive_mutex> lock_;
    sc_core::sc_simcontext* outer_;
  };

  Kernel() {
    const Turn none(*this);
    // The banner would get into UCI and JSON output.
    setenv("SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1", 0);  // NOLINT(concurrency-mt-unsafe)
    context_.reset(sc_core::sc_get_curr_simcontext());
    sc_core::sc_default_global_context = nullptr;
  }
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;
  ~Kernel() {
    const Turn turn(*this);
    context_.reset();
  }

 private:
  static std::recursive_mutex& mutex() {
    static std::recursive_mutex mutex;
    return mutex;
  }

  std::unique_ptr<sc_core::sc_simcontext> context_;
};

}  // namespace quadrille::timed
