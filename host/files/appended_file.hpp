#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "quadrille/error.hpp"

namespace quadrille {

class FileInUse : public InputError {
 public:
  explicit FileInUse(const std::filesystem::path& path)
      : InputError("another run is writing " + path.string()) {}
};

/// Adds to the end of a file, which it creates if need be.
class AppendedFile {
 public:
  /// Throws InputError.
  explicit AppendedFile(const std::filesystem::path& path, unsigned mode = 0666);
  AppendedFile(const AppendedFile&) = delete;
  AppendedFile& operator=(const AppendedFile&) = delete;
  ~AppendedFile();

  /// Keeps the file for this run. Throws FileInUse.
  void claim() const;
  [[nodiscard]] std::uint64_t size() const;
  [[nodiscard]] bool is_terminal() const;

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

}  // namespace quadrille
