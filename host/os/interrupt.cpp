#include "os/interrupt.hpp"

#include <csignal>
#include <cstdio>
#include <initializer_list>

namespace quadrille {
namespace {

std::atomic<bool> interrupted = false;
std::atomic<int> deferred_signal = 0;

extern "C" void defer(int signal) {
  deferred_signal = signal;
  interrupted = true;
}

}  // namespace

const std::atomic<bool>& defer_interrupt() {
  struct sigaction action {};
  action.sa_handler = defer;
  action.sa_flags = static_cast<int>(SA_RESETHAND);
  if (!interrupted) {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
      sigaction(signal, &action, nullptr);
    }
  }
  return interrupted;
}

void resume_interrupt() {
  if (interrupted) {
    std::fflush(stdout);
    std::raise(deferred_signal);
  }
}

}  // namespace quadrille
