#include "cli/trace_files.hpp"

#include <fmt/format.h>

#include <memory>
#include <utility>

#include "files/output_file.hpp"

namespace quadrille::cli {

TraceTarget TraceFiles::next() {
  constexpr int kMostFiles = 1000;
  const std::lock_guard lock(mutex_);
  for (int number = used_ + 1; number <= kMostFiles; ++number) {
    std::filesystem::path path = path_;
    if (number > 1) {
      path.replace_filename(
          fmt::format("{}-{}{}", path.stem().string(), number, path.extension().string()));
    }
    const Output output(path, FileKind::Waveform);
    if (output.is_stream()) {
      throw InputError(fmt::format("--trace needs a regular file, which {} is not", path.string()));
    }
    std::shared_ptr<const Staging> staging;
    try {
      staging = std::make_shared<const Staging>(output);
    } catch (const FileInUse&) {
      continue;
    }
    used_ = number;
    return {staging->file().string(), [this, output, staging](std::error_code error) {
              try {
                if (error) {
                  throw std::system_error(error, "cannot write " + output.path().string());
                }
                output.adopt(staging->file());
              } catch (const std::exception&) {
                const std::lock_guard failing(mutex_);
                failure_ = std::current_exception();
              }
            }};
  }
  throw InputError(fmt::format("--trace writes at most {} files", kMostFiles));
}

void TraceFiles::check() {
  const std::lock_guard lock(mutex_);
  if (failure_) {
    std::rethrow_exception(std::exchange(failure_, nullptr));
  }
}

}  // namespace quadrille::cli
