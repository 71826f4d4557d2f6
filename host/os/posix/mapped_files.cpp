#include "os/mapped_files.hpp"

#include <dlfcn.h>

#include <array>
#include <csetjmp>
#include <csignal>
#include <cstdlib>

namespace quadrille {
namespace {

thread_local sigjmp_buf* way_out = nullptr;
std::array<struct sigaction, NSIG> earlier_handlers;

/// Any other signal goes to the handler that there was before.
extern "C" void abandon_read(int signal) {
  if (way_out != nullptr) {
    siglongjmp(*way_out, 1);
  }
  sigaction(signal, &earlier_handlers[signal], nullptr);
  std::raise(signal);
}

bool catch_faults() {
  struct sigaction action {};
  action.sa_handler = abandon_read;
  action.sa_flags = SA_NODEFER;  // so that the jump needs no system call to restore the mask
  // The rest of a file's last page reads as zeros, which can lead to any of these.
  for (const int signal : {SIGBUS, SIGSEGV, SIGABRT, SIGFPE}) {
    sigaction(signal, &action, &earlier_handlers[signal]);
  }
  return true;
}

}  // namespace

bool try_reading_mapped_files(const std::function<void()>& read) {
  [[maybe_unused]] static const bool caught = catch_faults();
  sigjmp_buf here;
  if (sigsetjmp(here, 0) != 0) {
    way_out = nullptr;
    return false;
  }
  way_out = &here;
  read();
  way_out = nullptr;
  return true;
}

}  // namespace quadrille

/// Fathom calls this if a file is empty when it comes to map it.
extern "C" void exit(int status) noexcept {
  if (quadrille::way_out != nullptr) {
    siglongjmp(*quadrille::way_out, 1);
  }
  reinterpret_cast<void (*)(int)>(dlsym(RTLD_NEXT, "exit"))(status);
  std::abort();
}
