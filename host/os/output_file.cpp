#include "os/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "quadrille/error.hpp"

namespace quadrille {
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
    : path_(std::move(path)),
      descriptor_(open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) {
    refuse(path_, errno);
  }
}

AppendedFile::~AppendedFile() { close(descriptor_); }

void AppendedFile::fail(int error) const {
  throw std::system_error(error, std::generic_category(), "cannot write " + path_);
}

bool AppendedFile::try_claim() const {
  return flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void AppendedFile::claim() const {
  if (!try_claim()) {
    throw InputError(fmt::format("another run is writing {}", path_));
  }
}

std::uint64_t AppendedFile::size() const {
  struct stat status {};
  return fstat(descriptor_, &status) == 0 ? status.st_size : 0;
}

void AppendedFile::write(std::string_view text) const {
  const std::uint64_t size_before = size();
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor_, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(written);
    } else if (const int error = errno; error != EINTR) {
      if (size() > size_before) {
        cut_to(size_before);
      }
      fail(error);
    }
  }
}

void AppendedFile::cut_to(std::uint64_t size) const {
  if (ftruncate(descriptor_, static_cast<off_t>(size)) != 0) {
    fail(errno);
  }
}

void AppendedFile::sync() const {
  // Pipes and terminals have no disk to reach, and say so with EINVAL.
  if (fsync(descriptor_) != 0 && errno != EINVAL) {
    fail(errno);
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
  file_.sync();
  fs::rename(partial_, target_);
  partial_.clear();
}

void replace_file(const std::string& path, std::string_view text) {
  ReplacedFile file(path);
  file.write(text);
  file.finish();
}

}  // namespace quadrille
