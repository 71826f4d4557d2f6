#include "files/appended_file.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "os/descriptor.hpp"

namespace quadrille {

AppendedFile::AppendedFile(const std::filesystem::path& path, unsigned mode)
    : path_(path.string()), descriptor_(open_to_append(path_, mode)) {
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
  if (!try_to_lock(descriptor_)) {
    throw FileInUse(path_);
  }
}

std::uint64_t AppendedFile::size() const {
  struct stat status {};
  return fstat(descriptor_, &status) == 0 ? status.st_size : 0;
}

bool AppendedFile::is_terminal() const { return quadrille::is_terminal(descriptor_); }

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
  if (!cut_file(descriptor_, size)) {
    fail(errno);
  }
}

void AppendedFile::sync() const {
  if (!sync_to_disk(descriptor_)) {
    fail(errno);
  }
}

}  // namespace quadrille
