#include "os/mapped_files.hpp"

#include <dlfcn.h>

#include <array>
#include <csetjmp>
#include <csignal>
#include <cstdlib>
#include <memory>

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

/// For a handler, when the fault is an endless recursion.
class SpareStack {
 public:
  SpareStack() {
    const stack_t stack = {.ss_sp = bytes_->data(), .ss_flags = 0, .ss_size = bytes_->size()};
    sigaltstack(&stack, &earlier_);
  }
  SpareStack(const SpareStack&) = delete;
  SpareStack& operator=(const SpareStack&) = delete;
  ~SpareStack() { sigaltstack(&earlier_, nullptr); }

 private:
  using Bytes = std::array<char, 1U << 16U>;

  std::unique_ptr<Bytes> bytes_ = std::make_unique_for_overwrite<Bytes>();
  stack_t earlier_{};
};

bool catch_faults() {
  struct sigaction action {};
  action.sa_handler = abandon_read;
  // With the signal never masked, the jump needs no system call.
  action.sa_flags = SA_NODEFER | SA_ONSTACK;
  // The rest of a file's last page reads as zeros, which can lead to any of these.
  for (const int signal : {SIGBUS, SIGSEGV, SIGABRT, SIGFPE}) {
    sigaction(signal, &action, &earlier_handlers[signal]);
  }
  return true;
}

}  // namespace

bool try_reading_mapped_files(const std::function<void()>& read) {
  [[maybe_unused]] static const bool caught = catch_faults();
  thread_local const SpareStack spare_stack;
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
