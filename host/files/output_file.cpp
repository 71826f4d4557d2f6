#include "files/output_file.hpp"

#include <fmt/format.h>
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
  if (kinds.try_emplace(folded(weakly_canonical(absolute(path))), kind).first->second != kind) {
    refuse(path, "two outputs name the same file");
  }
}

}  // namespace

Output::Output(const fs::path& path, FileKind kind)
    : path_(path == "-" ? kStandardOutputName : path) {
  std::error_code error;
  const fs::file_status status = fs::status(path_, error);
  if (!path_.has_filename() || is_directory(status)) {
    refuse(path_, path.empty() ? "an output needs the name of a file" : "it names a directory");
  }
  if (status.type() == fs::file_type::none && !is_device_name(path_)) {
    refuse(path_, error.message());
  }
  if (is_input(path_)) {
    throw InputError(
        fmt::format("{} is the input, so give the output another name", path.string()));
  }
  const FileId id = file_id(path_);
  const bool is_stdout = id && id == file_id(STDOUT_FILENO);
  if (is_stdout) {
    // Otherwise the summary would be written over the start of the output.
    make_standard_output_append();
  }
  stream_ = is_stdout || is_other(status) || is_device_name(path_);
  if (stream_) {
    return;
  }
  if (has_compressed_name(path_)) {
    refuse(path_, "outputs are not compressed, so leave that extension off");
  }
  const fs::path real = without_links(path_);
  const fs::path checked = exists(status) ? real : absolute(real).parent_path();
  if (access(checked.string().c_str(), W_OK) != 0) {
    refuse(path_, std::generic_category().message(errno));
  }
  if (const auto held = exists(status) ? kind_of_file(path_) : std::nullopt; held && held != kind) {
    refuse(path_,
           fmt::format("it is {}, not {}; choose another name", describe(*held), describe(kind)));
  }
  path_ = real;
  require_one_kind_in_this_run(path_, kind);
}

unsigned Output::mode() const {
  std::error_code missing;
  const fs::file_status old = fs::status(path_, missing);
  return missing ? 0666
                 : static_cast<unsigned>(old.permissions() | fs::perms::owner_read |
                                         fs::perms::owner_write);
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

Staging::Staging(const Output& output) try
    : folder_(output.path().parent_path() /
              fmt::format(".{}.quadrille", output.path().filename().string())) {
  std::error_code missing;
  fs::remove(file(), missing);
} catch (const std::system_error& error) {
  if (error.code() == std::errc::operation_would_block) {
    throw FileInUse(output.path());
  }
  throw std::system_error(error.code(), "cannot write " + output.path().string());
}

}  // namespace quadrille
