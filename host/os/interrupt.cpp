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

const std::atomic<bool>& defer_all(std::initializer_list<int> signals) {
  struct sigaction action {};
  action.sa_handler = defer;
  action.sa_flags = static_cast<int>(SA_RESETHAND);
  for (const int signal : signals) {
    // A run under nohup must go on ignoring SIGHUP.
    struct sigaction before {};
    sigaction(signal, nullptr, &before);
    if (!interrupted && (signal != SIGHUP || before.sa_handler != SIG_IGN)) {
      sigaction(signal, &action, nullptr);
    }
  }
  return interrupted;
}

}  // namespace

const std::atomic<bool>& defer_interrupt() { return defer_all({SIGINT, SIGTERM, SIGHUP, SIGPIPE}); }

const std::atomic<bool>& defer_termination() { return defer_all({SIGINT, SIGTERM, SIGHUP}); }

void resume_interrupt() {
  if (interrupted) {
    std::fflush(stdout);
    std::raise(deferred_signal);
  }
}

}  // namespace quadrille
