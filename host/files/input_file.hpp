#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct archive;

namespace quadrille {

class GzipCheck;

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using UniqueFile = std::unique_ptr<std::FILE, FileCloser>;

/// The bytes of a file, a pipe or "-", unpacked if they are gzip, bzip2, xz, zstd, or a zip of one
/// file. Every call may throw InputError, naming the file.
class InputFile {
 public:
  enum class Use {
    Once,
    Twice,   ///< so a pipe is copied to a temporary file as it is read
    Output,  ///< it is no input, but what an earlier run left where this one writes
  };

  explicit InputFile(const std::filesystem::path& path, Use use = Use::Once);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  /// Empty at the end. The bytes last until the next call.
  std::string_view read();
  /// Only with Use::Twice, and at the end.
  void rewind();

  [[nodiscard]] const std::string& path() const { return path_; }
  /// False if `read` may have to wait, as for a pipe that is empty just now.
  [[nodiscard]] bool has_bytes() const;
  [[nodiscard]] bool packed() const;
  /// About how much of the file has been handed out, from 0 to 1. Empty for a pipe.
  [[nodiscard]] std::optional<double> share_read() const;

 private:
  void start();
  bool next_member();
  [[noreturn]] void refuse(std::string_view cause) const;
  [[noreturn]] void refuse_as_libarchive_does() const;

  std::string path_;
  UniqueFile file_;
  UniqueFile copy_;
  std::optional<std::uint64_t> size_;  ///< of a regular file
  std::vector<char> buffer_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
  std::unique_ptr<GzipCheck> gzip_check_;
  bool damaged_ = false;
  bool ended_ = false;
};

/// Whether this run has read that file as an input, by any name.
bool is_input(const std::filesystem::path& path);

/// From now on, "-" is refused: stdin holds `content`.
void reserve_standard_input(const std::string& content);

/// The CRC-32 of `bytes`, carried on from `so_far`.
std::uint32_t checksum_of(std::string_view bytes, std::uint32_t so_far = 0);

}  // namespace quadrille
