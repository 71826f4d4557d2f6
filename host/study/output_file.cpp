#include "study/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "quadrille/error.hpp"

namespace quadrille::study {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const std::string& path, int error) {
  throw InputError(
      fmt::format("cannot write {}: {}", path, std::generic_category().message(error)));
}

/// A symbolic link must go on pointing at the file.
fs::path resolved(const std::string& path) {
  std::error_code missing;
  const fs::path real = fs::canonical(path, missing);
  return missing ? fs::path(path) : real;
}

/// Creates a file of a new name beside `target`. Empty if `target` cannot be replaced by renaming.
std::string create_partial(const fs::path& target) {
  std::error_code missing;
  const fs::file_status status = fs::status(target, missing);
  if (target.empty() || (exists(status) && (!is_regular_file(status) ||
                                            fs::equivalent(target, "/dev/stdout", missing)))) {
    return {};
  }
  if (exists(status) && access(target.c_str(), W_OK) != 0) {
    refuse(target, errno);
  }
  const mode_t mode = exists(status) ? static_cast<mode_t>(status.permissions()) : 0666;
  for (int attempt = 1;; ++attempt) {
    std::string name =
        fmt::format("{}.partial{}", target.string(), attempt == 1 ? "" : std::to_string(attempt));
    if (const int created = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL, mode); created >= 0) {
      close(created);
      return name;
    }
    if (errno != EEXIST) {
      refuse(target, errno);
    }
  }
}

}  // namespace

AppendedFile::AppendedFile(std::string path)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), "ae")) {
  if (!file_) {
    refuse(path_, errno);
  }
}

void AppendedFile::write(std::string_view text) {
  // Pipes and terminals have no disk to reach, and say so with EINVAL.
  if (std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size() ||
      std::fflush(file_.get()) != 0 || (fsync(fileno(file_.get())) != 0 && errno != EINVAL)) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + path_);
  }
}

ReplacedFile::ReplacedFile(const std::string& path)
    : target_(resolved(path)),
      partial_(create_partial(target_)),
      file_(partial_.empty() ? path : partial_) {}

ReplacedFile::~ReplacedFile() {
  if (!partial_.empty() && !written_) {
    unlink(partial_.c_str());
  }
}

void ReplacedFile::write(std::string_view text) {
  file_.write(text);
  written_ = true;
}

void ReplacedFile::finish() {
  if (partial_.empty()) {
    return;
  }
  std::error_code missing;
  if (const fs::file_status old = fs::status(target_, missing); !missing) {
    fs::permissions(partial_, old.permissions());
  }
  fs::rename(partial_, target_);
  partial_.clear();
}

}  // namespace quadrille::study
