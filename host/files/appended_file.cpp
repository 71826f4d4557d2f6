#include "files/appended_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace quadrille {

AppendedFile::AppendedFile(std::string path, mode_t mode)
    : path_(std::move(path)),
      descriptor_(open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, mode)) {
  if (descriptor_ < 0) {
    throw InputError(
        fmt::format("cannot write {}: {}", path_, std::generic_category().message(errno)));
  }
}

AppendedFile::~AppendedFile() { close(descriptor_); }

void AppendedFile::fail(int error) const {
  throw std::system_error(error, std::generic_category(), "cannot write " + path_);
}

void AppendedFile::claim() const {
  if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw FileInUse(path_);
  }
}

std::uint64_t AppendedFile::size() const {
  struct stat status {};
  return fstat(descriptor_, &status) == 0 ? status.st_size : 0;
}

bool AppendedFile::is_terminal() const { return isatty(descriptor_) != 0; }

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

}  // namespace quadrille
