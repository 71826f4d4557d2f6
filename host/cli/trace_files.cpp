#include "cli/trace_files.hpp"

#include <fmt/format.h>

#include <fstream>

#include "quadrille/error.hpp"

namespace quadrille::cli {
namespace {

namespace fs = std::filesystem;

void require_replaceable(const fs::path& path) {
  // The type and the length of an FST file's first block.
  constexpr std::string_view kStart("\0\0\0\0\0\0\0\x01\x49", 9);
  std::error_code absent;
  if (const std::string scratch = path.string() + ".hier"; fs::exists(scratch, absent)) {
    throw InputError(
        fmt::format("--trace needs the name {} for a while, so move that file", scratch));
  }
  if (!fs::exists(path, absent)) {
    return;
  }
  std::string start(kStart.size(), '\0');
  if (!fs::is_regular_file(path) ||
      (std::ifstream(path).read(start.data(), std::ssize(start)).gcount() > 0 && start != kStart)) {
    throw InputError(
        fmt::format("{} is not an FST waveform, so --trace will not replace it", path.string()));
  }
}

}  // namespace

TraceFiles::~TraceFiles() {
  std::error_code ignored;
  for (const auto& [path, lock] : locks_) {
    if (lock.size() == 0) {
      fs::remove(path, ignored);
    }
  }
}

std::string TraceFiles::next() {
  constexpr int kMostFiles = 1000;
  const std::lock_guard lock(mutex_);
  const fs::path first(path_);
  if (!first.has_filename()) {
    throw InputError("--trace needs the name of a file");
  }
  for (int number = 1; number <= kMostFiles; ++number) {
    fs::path path = first;
    if (number > 1) {
      path.replace_filename(
          fmt::format("{}-{}{}", first.stem().string(), number, first.extension().string()));
    }
    const std::string lock_path = path.string() + ".lock";
    const auto [entry, fresh] = locks_.try_emplace(lock_path, lock_path);
    if (fresh && entry->second.try_claim()) {
      require_replaceable(path);
      return path;
    }
    if (fresh) {
      locks_.erase(entry);
    }
  }
  throw InputError(fmt::format("--trace writes at most {} files", kMostFiles));
}

}  // namespace quadrille::cli
