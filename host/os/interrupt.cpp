#include "os/interrupt.hpp"

#include <csignal>
#include <cstdio>

#include "os/system.hpp"

namespace quadrille {
namespace {

std::atomic<bool> interrupted = false;
std::atomic<int> deferred_signal = 0;

extern "C" void defer(int signal) {
  deferred_signal = signal;
  interrupted = true;
}

const std::atomic<bool>& defer_all(bool broken_pipe_too) {
  if (!interrupted) {
    catch_ending_signals(defer, broken_pipe_too);
  }
  return interrupted;
}

}  // namespace

const std::atomic<bool>& defer_interrupt() { return defer_all(true); }

const std::atomic<bool>& defer_termination() { return defer_all(false); }

void resume_interrupt() {
  if (interrupted) {
    std::fflush(stdout);
    std::raise(deferred_signal);
  }
}

}  // namespace quadrille
