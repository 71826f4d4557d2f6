// Ways to write that cannot damage what a file already holds.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace quadrille {

/// Adds to the end of a file, which it creates if need be.
class AppendedFile {
 public:
  /// Throws InputError.
  explicit AppendedFile(std::string path);
  AppendedFile(const AppendedFile&) = delete;
  AppendedFile& operator=(const AppendedFile&) = delete;
  ~AppendedFile();

  /// Keeps the file for this run. Throws InputError if another has it.
  void claim() const;
  [[nodiscard]] bool try_claim() const;
  [[nodiscard]] std::uint64_t size() const;

  /// Adds all of `text` or none of it. These three throw std::system_error.
  void write(std::string_view text) const;
  void cut_to(std::uint64_t size) const;
  /// Returns once the text is on disk.
  void sync() const;

 private:
  [[noreturn]] void fail(int error) const;

  std::string path_;
  int descriptor_;
};

/// Writes to "PATH.partial", which takes the place of PATH only at `finish`. Unfinished work stays
/// under that name. A device or a pipe is written directly.
class ReplacedFile {
 public:
  /// Throws InputError.
  explicit ReplacedFile(const std::string& path);
  ReplacedFile(const ReplacedFile&) = delete;
  ReplacedFile& operator=(const ReplacedFile&) = delete;
  ~ReplacedFile();

  void write(std::string_view text);
  void finish();

  /// Empty unless text is waiting there.
  [[nodiscard]] std::string partial_path() const { return written_ ? partial_ : ""; }

 private:
  std::filesystem::path target_;
  std::string partial_;  ///< empty if the target is written directly
  AppendedFile file_;
  bool written_ = false;
};

/// Writes a whole ReplacedFile.
void replace_file(const std::string& path, std::string_view text);

}  // namespace quadrille
