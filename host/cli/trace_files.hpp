#pragma once

#include <exception>
#include <mutex>
#include <string>

#include "protocol/trace_target.hpp"

namespace quadrille::cli {

/// Gives each simulation a waveform file of its own: the one that `--trace` names, and then
/// NAME-2.fst and so on. It passes over a file that another running program has. Thread-safe.
class TraceFiles {
 public:
  explicit TraceFiles(std::string path) : path_(std::move(path)) {}

  [[nodiscard]] const std::string& first() const { return path_; }
  /// The waveform takes its place once it is closed, which must be before this is destroyed. Throws
  /// InputError if the file may not be written.
  TraceTarget next();
  /// Throws if a waveform was not written whole.
  void check();

 private:
  std::string path_;
  std::mutex mutex_;
  int used_ = 0;
  std::exception_ptr failure_;
};

}  // namespace quadrille::cli
