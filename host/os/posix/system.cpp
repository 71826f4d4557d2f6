#include "os/system.hpp"

#include <glib.h>

#include <csignal>

namespace quadrille {

const char kPathSeparator = ':';

/// A write past the limit on file size then fails, as it does on a full disk.
void prepare_process() {
  std::signal(SIGXFSZ, [](int /*signal*/) {});
}

void catch_ending_signals(void (*handler)(int), bool broken_pipe_too) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = static_cast<int>(SA_RESETHAND);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    // A run under nohup must go on ignoring SIGHUP.
    struct sigaction before {};
    sigaction(signal, nullptr, &before);
    if (signal == SIGHUP ? before.sa_handler != SIG_IGN : signal != SIGPIPE || broken_pipe_too) {
      sigaction(signal, &action, nullptr);
    }
  }
}

std::filesystem::path own_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

std::filesystem::path user_cache_folder() { return g_get_user_cache_dir(); }

int usable_cores() { return static_cast<int>(g_get_num_processors()); }

}  // namespace quadrille
