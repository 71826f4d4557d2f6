#include "files/input_file.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <mutex>
#include <set>
#include <utility>

#include "files/gzip_check.hpp"
#include "os/descriptor.hpp"
#include "quadrille/error.hpp"

namespace quadrille {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kBlockBytes = 1U << 14U;

struct {
  std::mutex mutex;
  std::set<fs::path> paths;
  FileId standard;
  std::string in_standard_input;
} inputs;

std::string last_error() { return std::generic_category().message(errno); }

}  // namespace

InputFile::InputFile(const fs::path& path, Use use)
    : path_(path.string()), buffer_(kBlockBytes), archive_(nullptr, archive_read_free) {
  const bool standard = path_ == "-" || path_ == "/dev/stdin" || path_ == "/dev/fd/0";
  if (standard) {
    reserve_standard_input("another input");
  }
  file_.reset(standard ? fdopen(dup(STDIN_FILENO), "rb") : open_to_read(path_));
  struct stat status {};
  if (!file_ || fstat(fileno(file_.get()), &status) != 0) {
    refuse(last_error());
  }
  if (S_ISDIR(status.st_mode)) {
    refuse("it is a folder");
  }
  if (S_ISREG(status.st_mode) && use != Use::Output) {
    if (const FileId id = file_id(fileno(file_.get())); id && id == file_id(STDOUT_FILENO)) {
      throw InputError(fmt::format("{} is the input, so send the output to another file", path_));
    }
    const std::lock_guard lock(inputs.mutex);
    if (standard) {
      inputs.standard = file_id(STDIN_FILENO);
    } else {
      inputs.paths.insert(fs::absolute(path_));
    }
  }
  // The shell may hand over a file part of the way through.
  if (S_ISREG(status.st_mode) && lseek(fileno(file_.get()), 0, SEEK_CUR) == 0) {
    size_ = status.st_size;
  } else if (use == Use::Twice) {
    copy_.reset(open_temporary());
    if (!copy_) {
      refuse("a pipe needs a temporary file: " + last_error());
    }
  }
  start();
}

InputFile::~InputFile() = default;

void InputFile::refuse(std::string_view cause) const {
  throw InputError(fmt::format("cannot read {}: {}", path_, cause));
}

void InputFile::refuse_as_libarchive_does() const {
  const char* const cause = archive_error_string(archive_.get());
  refuse(cause != nullptr && !damaged_ ? cause : "it is damaged or cut short");
}

void InputFile::start() {
  archive_.reset(archive_read_new());
  gzip_check_ = std::make_unique<GzipCheck>();
  for (const auto support : {archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
                             archive_read_support_filter_xz, archive_read_support_filter_zstd,
                             archive_read_support_format_zip_streamable,
                             archive_read_support_format_raw, archive_read_support_format_empty}) {
    support(archive_.get());
  }
  const auto read_block = [](archive* reader, void* self, const void** block) -> la_ssize_t {
    auto& input = *static_cast<InputFile*>(self);
    *block = input.buffer_.data();
    const ssize_t size = ::read(fileno(input.file_.get()), input.buffer_.data(), kBlockBytes);
    if (size < 0) {
      archive_set_error(reader, errno, "%s", last_error().c_str());
    } else if (!input.gzip_check_->follow({input.buffer_.data(), std::size_t(size)})) {
      input.damaged_ = true;
      return -1;
    } else if (input.copy_ &&
               (std::fwrite(*block, 1, size, input.copy_.get()) != std::size_t(size) ||
                std::fflush(input.copy_.get()) != 0)) {
      archive_set_error(reader, errno, "its temporary copy failed: %s", last_error().c_str());
      return -1;
    }
    return size;
  };
  if (archive_read_open(archive_.get(), this, nullptr, read_block, nullptr) != ARCHIVE_OK) {
    refuse_as_libarchive_does();
  }
  ended_ = !next_member();
}

bool InputFile::next_member() {
  while (true) {
    archive_entry* member = nullptr;
    const int status = archive_read_next_header(archive_.get(), &member);
    if (status < ARCHIVE_WARN) {
      refuse_as_libarchive_does();
    }
    if (status == ARCHIVE_EOF) {
      return false;
    }
    // macOS adds a hidden file for each that it zips.
    const char* const name = archive_entry_pathname(member);
    if (archive_entry_filetype(member) == AE_IFREG &&
        (name == nullptr || !std::string_view(name).starts_with("__MACOSX/"))) {
      return true;
    }
  }
}

std::string_view InputFile::read() {
  const void* block = nullptr;
  std::size_t size = 0;
  la_int64_t offset = 0;
  while (size == 0 && !ended_) {
    const int status = archive_read_data_block(archive_.get(), &block, &size, &offset);
    if (status < ARCHIVE_OK) {
      refuse_as_libarchive_does();
    }
    ended_ = status == ARCHIVE_EOF;
    if (ended_ && next_member()) {
      refuse("it is an archive of several files, so unpack it first");
    }
  }
  constexpr std::size_t kTarMagicAt = 257;
  const std::string_view bytes(static_cast<const char*>(block), size);
  if (offset == 0 && size > kTarMagicAt && bytes[kTarMagicAt - 1] == 0 &&
      bytes.substr(kTarMagicAt).starts_with("ustar")) {
    refuse("it is a tar archive, so unpack it first");
  }
  return bytes;
}

void InputFile::rewind() {
  if (copy_) {
    file_ = std::move(copy_);
  }
  lseek(fileno(file_.get()), 0, SEEK_SET);
  start();
}

bool InputFile::packed() const {
  return archive_filter_code(archive_.get(), 0) != ARCHIVE_FILTER_NONE ||
         archive_format(archive_.get()) == ARCHIVE_FORMAT_ZIP;
}

bool InputFile::has_bytes() const { return size_ || has_input(fileno(file_.get())); }

std::optional<double> InputFile::share_read() const {
  if (size_.value_or(0) == 0) {
    return std::nullopt;
  }
  return static_cast<double>(lseek(fileno(file_.get()), 0, SEEK_CUR)) / static_cast<double>(*size_);
}

bool is_input(const fs::path& path) {
  const std::lock_guard lock(inputs.mutex);
  const FileId id = file_id(path);
  return id && (id == inputs.standard ||
                std::ranges::any_of(inputs.paths,
                                    [&](const fs::path& input) { return file_id(input) == id; }));
}

void reserve_standard_input(const std::string& content) {
  const std::lock_guard lock(inputs.mutex);
  if (!inputs.in_standard_input.empty()) {
    throw InputError(
        fmt::format("stdin holds {}, so name a file instead of '-'", inputs.in_standard_input));
  }
  inputs.in_standard_input = content;
}

std::uint32_t checksum_of(std::string_view bytes, std::uint32_t so_far) {
  return bytes.empty()
             ? so_far
             : crc32_z(so_far, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

}  // namespace quadrille
