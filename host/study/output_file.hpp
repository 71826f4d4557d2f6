// Ways to write that cannot damage what a file already holds.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace quadrille::study {

/// Adds to the end of a file, which it creates if need be.
class AppendedFile {
 public:
  /// Throws InputError.
  explicit AppendedFile(std::string path);

  /// Returns once the text is on disk. Throws std::system_error.
  void write(std::string_view text);

 private:
  struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  std::string path_;
  std::unique_ptr<std::FILE, Closer> file_;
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

}  // namespace quadrille::study
