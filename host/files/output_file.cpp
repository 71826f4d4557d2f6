#include "files/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <map>
#include <mutex>

namespace quadrille {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const fs::path& path, std::string_view cause) {
  throw InputError(fmt::format("cannot write {}: {}", path.string(), cause));
}

/// Unlike fs::canonical, this follows a link to a file that is not there yet.
fs::path without_links(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code missing;
  for (int links = 0; links < kMostLinks && is_symlink(path, missing); ++links) {
    path = path.parent_path() / read_symlink(path);
  }
  return path;
}

void require_one_kind_in_this_run(const fs::path& path, FileKind kind) {
  static std::mutex mutex;
  static std::map<fs::path, FileKind> kinds;
  const std::lock_guard lock(mutex);
  if (kinds.try_emplace(weakly_canonical(absolute(path)), kind).first->second != kind) {
    refuse(path, "two outputs name the same file");
  }
}

}  // namespace

Output::Output(const std::string& path, FileKind kind) : path_(path == "-" ? "/dev/stdout" : path) {
  std::error_code error;
  const fs::file_status status = fs::status(path_, error);
  if (!path_.has_filename() || is_directory(status)) {
    refuse(path_, path.empty() ? "an output needs the name of a file" : "it names a directory");
  }
  if (status.type() == fs::file_type::none) {
    refuse(path_, error.message());
  }
  if (is_input(path_)) {
    throw InputError(fmt::format("{} is the input, so give the output another name", path));
  }
  const bool is_stdout = is_regular_file(status) && fs::equivalent(path_, "/dev/stdout", error);
  if (is_stdout) {
    // Otherwise the summary would be written over the start of the output.
    fcntl(STDOUT_FILENO, F_SETFL, fcntl(STDOUT_FILENO, F_GETFL) | O_APPEND);
  }
  stream_ = is_stdout || is_other(status);
  if (stream_) {
    return;
  }
  if (has_compressed_name(path_)) {
    refuse(path_, "outputs are not compressed, so leave that extension off");
  }
  const fs::path real = without_links(path_);
  const fs::path checked = exists(status) ? real : absolute(real).parent_path();
  if (access(checked.c_str(), W_OK) != 0) {
    refuse(path_, std::generic_category().message(errno));
  }
  if (const auto held = exists(status) ? kind_of_file(path_) : std::nullopt; held && held != kind) {
    refuse(path_,
           fmt::format("it is {}, not {}; choose another name", describe(*held), describe(kind)));
  }
  path_ = real;
  require_one_kind_in_this_run(path_, kind);
}

mode_t Output::mode() const {
  std::error_code missing;
  const fs::file_status old = fs::status(path_, missing);
  return missing ? 0666 : static_cast<mode_t>(old.permissions()) | S_IRUSR | S_IWUSR;
}

void Output::replace_with(std::string_view bytes) const {
  if (stream_) {
    AppendedFile(path_).write(bytes);
    return;
  }
  const Staging staging(*this);
  try {
    AppendedFile(staging.file()).write(bytes);
    adopt(staging.file());
  } catch (const std::system_error& error) {
    throw std::system_error(error.code(), "cannot write " + path_.string());
  }
}

void Output::adopt(const fs::path& finished) const {
  AppendedFile(finished).sync();
  std::error_code missing;
  if (const fs::file_status old = fs::status(path_, missing); !missing) {
    fs::permissions(finished, old.permissions());
  }
  fs::rename(finished, path_);
}

Staging::Staging(const Output& output) : folder_(output.path()) {
  folder_.replace_filename(fmt::format(".{}.quadrille", folder_.filename().string()));
  const auto is_locked_folder = [this] {
    struct stat status {};
    return fstat(lock_, &status) == 0 && status.st_nlink > 0;
  };
  // The run that had the lock may have removed the folder meanwhile.
  while (!is_locked_folder()) {
    close(lock_);
    const bool made = mkdir(folder_.c_str(), S_IRWXU) == 0 || errno == EEXIST;
    lock_ = made ? open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC) : -1;
    if (lock_ < 0) {
      throw std::system_error(errno, std::generic_category(),
                              "cannot write " + output.path().string());
    }
    if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      close(lock_);
      throw FileInUse(output.path());
    }
  }
  std::error_code missing;
  fs::remove(file(), missing);
}

Staging::~Staging() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
  close(lock_);
}

}  // namespace quadrille
