// Open files, beyond what the C library does alike everywhere. A call that fails sets errno.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>

namespace quadrille {

/// It names stdout on every system.
inline constexpr const char* kStandardOutputName = "/dev/stdout";

/// Whether the name is that, or another that the system keeps for a device wherever it is used.
bool is_device_name(const std::filesystem::path& path);
/// The same for paths that the system does not tell apart, though no file is there yet.
std::filesystem::path folded(std::filesystem::path path);

/// These three carry bytes as they are, and no child inherits them. They fail with null or -1.
std::FILE* open_to_read(const std::string& path);
/// It creates the file if need be.
int open_to_append(const std::string& path, unsigned mode);
/// It goes when it is closed.
std::FILE* open_temporary();

/// False only if another run has the lock. It lasts until the file is closed.
bool try_to_lock(int descriptor);
bool cut_file(int descriptor, std::uint64_t size);
bool sync_to_disk(int descriptor);
/// From now on, stdout writes after whatever else has been written to its file.
void make_standard_output_append();

bool is_terminal(int descriptor);
/// False if a read would wait.
bool has_input(int descriptor);
/// It leaves the file's position anywhere, and gives fewer bytes at the end or after an error.
std::string read_at(int descriptor, std::uint64_t offset, std::size_t bytes);

/// The same for every name of a regular file; empty for anything else.
using FileId = std::optional<std::pair<std::uint64_t, std::uint64_t>>;
FileId file_id(int descriptor);
FileId file_id(const std::filesystem::path& path);

/// A private folder that this run has to itself. It is removed with this object.
class LockedFolder {
 public:
  /// Throws std::system_error: with `operation_would_block` if another run has it.
  explicit LockedFolder(std::filesystem::path path);
  LockedFolder(const LockedFolder&) = delete;
  LockedFolder& operator=(const LockedFolder&) = delete;
  ~LockedFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  int lock_ = -1;
};

}  // namespace quadrille
