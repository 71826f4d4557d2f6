#pragma once

#include <fstream>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace quadrille {

using Warn = std::function<void(const std::string&)>;
inline void warn_nobody(const std::string& /*warning*/) {}

/// False for a pipe, for instance.
bool can_read_twice(const std::string& path);

/// Streams a text file as people save it: UTF-8, UTF-16 or Windows-1252, with any line ending,
/// byte order marks and stray NUL bytes. Lines come out as UTF-8.
class LineReader {
 public:
  static constexpr std::size_t kLongestLine = 1U << 16U;

  /// Throws InputError if the file cannot be read.
  explicit LineReader(std::string path, std::size_t longest_line = kLongestLine);

  /// Empty at the end of the file. Throws InputError for a line that is too long.
  std::optional<std::string> next();

  [[nodiscard]] int line_number() const { return line_number_; }
  /// "path:line: message", for the line last read.
  [[nodiscard]] std::string locate(std::string_view message) const {
    return locate(line_number_, message);
  }
  [[nodiscard]] std::string locate(int line, std::string_view message) const;

 private:
  enum class Encoding { EightBit, Utf16Little, Utf16Big };

  void detect_encoding();
  int next_byte();
  int next_unit();

  std::string path_;
  std::size_t longest_line_;
  std::ifstream file_;
  std::string read_ahead_;
  Encoding encoding_ = Encoding::EightBit;
  int line_number_ = 0;
  bool after_return_ = false;
};

}  // namespace quadrille
