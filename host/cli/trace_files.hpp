#pragma once

#include <map>
#include <mutex>
#include <string>

#include "os/output_file.hpp"

namespace quadrille::cli {

/// Gives each simulation a waveform file of its own: the one that `--trace` names, and then
/// NAME-2.fst and so on. It passes over a file that another running program has. Thread-safe.
class TraceFiles {
 public:
  explicit TraceFiles(std::string path) : path_(std::move(path)) {}
  TraceFiles(const TraceFiles&) = delete;
  TraceFiles& operator=(const TraceFiles&) = delete;
  ~TraceFiles();

  [[nodiscard]] const std::string& first() const { return path_; }
  /// Throws InputError if the file cannot be written, or holds something other than a waveform.
  std::string next();

 private:
  std::string path_;
  std::mutex mutex_;
  /// By path. The FST writer unlinks its file, so the lock is on one beside it.
  std::map<std::string, AppendedFile> locks_;
};

}  // namespace quadrille::cli
