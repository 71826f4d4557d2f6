// The rule that every output keeps: it replaces no input and no file of another kind, and it
// appears whole or not at all.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "files/appended_file.hpp"
#include "files/file_kind.hpp"
#include "os/descriptor.hpp"

namespace quadrille {

/// A place that may be written.
class Output {
 public:
  /// Throws InputError if the rule forbids it, or it cannot be written. Open the inputs first.
  Output(const std::filesystem::path& path, FileKind kind);

  /// With links followed, so that they go on pointing at the file.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// A device, a pipe, or stdout by any name: it is written directly.
  [[nodiscard]] bool is_stream() const { return stream_; }
  /// For the file that will replace this one, so that it is no more public meanwhile.
  [[nodiscard]] unsigned mode() const;

  /// These two throw std::system_error, and then the older file is as it was.
  void replace_with(std::string_view bytes) const;
  /// Moves a whole file of the same file system into its place.
  void adopt(const std::filesystem::path& finished) const;

 private:
  std::filesystem::path path_;
  bool stream_ = false;
};

/// The hidden folder beside an output in which its next content is made. It is removed with this
/// object; one that a killed run left is used again.
class Staging {
 public:
  /// Throws FileInUse, or std::system_error.
  explicit Staging(const Output& output);

  [[nodiscard]] std::filesystem::path file() const { return folder_.path() / "next"; }

 private:
  LockedFolder folder_;
};

}  // namespace quadrille
