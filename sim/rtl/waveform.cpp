// Verilator's FST writer checks none of its writes, and maps the files that it takes to be written.
// So errno is the only sign of a full disk, and the writer may crash before it can be looked at.
#include "rtl/waveform.hpp"

#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <tuple>
#include <utility>

namespace quadrille {
namespace {

bool is_write_error(int error) {
  return error == ENOSPC || error == EFBIG || error == EDQUOT || error == EIO;
}

extern "C" void explain_crash(int signal) {
  constexpr std::string_view kMessage =
      "quadrille: cannot write the waveform: there is no room for it, or for its files in /tmp\n";
  if (is_write_error(errno)) {
    std::ignore = write(STDERR_FILENO, kMessage.data(), kMessage.size());
    _exit(1);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

template <typename Write>
void Waveform::attempt(Write write) {
  if (!failure_) {
    errno = 0;
    write();
    failure_ = std::error_code(is_write_error(errno) ? errno : 0, std::generic_category());
  }
}

Waveform::Waveform(Simulated<Vwatched>& core, TraceTarget target) : target_(std::move(target)) {
  constexpr int kAllLevels = 99;
  for (const int signal : {SIGBUS, SIGSEGV, SIGABRT}) {
    std::signal(signal, explain_crash);
  }
  core.trace(file_.get(), kAllLevels);
  attempt([this] { file_->open(target_.path.c_str()); });
  if (!failure_ && !file_->isOpen()) {
    failure_ = std::make_error_code(std::errc::io_error);
  }
  core.after_edge = [this] { attempt([this] { file_->dump(nanoseconds_ += 5); }); };
}

Waveform::~Waveform() {
  attempt([this] { file_->close(); });
  if (failure_) {
    std::ignore = file_.release();  // closing it would crash
  }
  target_.closed(failure_);
}

}  // namespace quadrille
