#pragma once

#include <string>
#include <string_view>

#include "files/output_file.hpp"

namespace quadrille {

/// Adds games to the end of a PGN file, which it creates if need be.
class PgnAppender {
 public:
  /// Throws InputError as Output does, and for a file in UTF-16.
  explicit PgnAppender(const std::string& path);

  /// Adds all of `games`, after a blank line, or none. Throws std::system_error.
  void add(const std::string& games) const;
  [[nodiscard]] const AppendedFile& file() const { return file_; }

 private:
  Output output_;
  AppendedFile file_;
};

}  // namespace quadrille
