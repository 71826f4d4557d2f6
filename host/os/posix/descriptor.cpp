#include "os/descriptor.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace quadrille {
namespace {

FileId id_in(const struct stat& status) {
  return S_ISREG(status.st_mode) ? FileId({status.st_dev, status.st_ino}) : std::nullopt;
}

}  // namespace

bool is_device_name(const std::filesystem::path& path) { return path == kStandardOutputName; }

std::filesystem::path folded(std::filesystem::path path) { return path; }

std::FILE* open_to_read(const std::string& path) { return std::fopen(path.c_str(), "rbe"); }

int open_to_append(const std::string& path, unsigned mode) {
  return open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, mode);
}

std::FILE* open_temporary() {
  std::FILE* const file = std::tmpfile();
  if (file != nullptr) {
    fcntl(fileno(file), F_SETFD, FD_CLOEXEC);
  }
  return file;
}

bool try_to_lock(int descriptor) {
  return flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

bool cut_file(int descriptor, std::uint64_t size) {
  return ftruncate(descriptor, static_cast<off_t>(size)) == 0;
}

/// Pipes and terminals have no disk to reach, and say so with EINVAL.
bool sync_to_disk(int descriptor) { return fsync(descriptor) == 0 || errno == EINVAL; }

void make_standard_output_append() {
  fcntl(STDOUT_FILENO, F_SETFL, fcntl(STDOUT_FILENO, F_GETFL) | O_APPEND);
}

bool is_terminal(int descriptor) { return isatty(descriptor) != 0; }

bool has_input(int descriptor) {
  pollfd request = {.fd = descriptor, .events = POLLIN, .revents = 0};
  return poll(&request, 1, 0) != 0;
}

std::string read_at(int descriptor, std::uint64_t offset, std::size_t bytes) {
  std::string found(bytes, '\0');
  found.resize(
      std::max<ssize_t>(pread(descriptor, found.data(), bytes, static_cast<off_t>(offset)), 0));
  return found;
}

FileId file_id(int descriptor) {
  struct stat status {};
  return fstat(descriptor, &status) == 0 ? id_in(status) : std::nullopt;
}

FileId file_id(const std::filesystem::path& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 ? id_in(status) : std::nullopt;
}

LockedFolder::LockedFolder(std::filesystem::path path) : path_(std::move(path)) {
  const auto is_locked_folder = [this] {
    struct stat status {};
    return fstat(lock_, &status) == 0 && status.st_nlink > 0;
  };
  // The run that had the lock may have removed the folder meanwhile.
  while (!is_locked_folder()) {
    close(lock_);
    const bool made = mkdir(path_.c_str(), S_IRWXU) == 0 || errno == EEXIST;
    lock_ = made ? open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC) : -1;
    if (lock_ < 0) {
      throw std::system_error(errno, std::generic_category());
    }
    if (!try_to_lock(lock_)) {
      close(lock_);
      throw std::system_error(std::make_error_code(std::errc::operation_would_block));
    }
  }
}

LockedFolder::~LockedFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
  close(lock_);
}

}  // namespace quadrille
