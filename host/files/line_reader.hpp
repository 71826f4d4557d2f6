#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "common/warn.hpp"
#include "files/input_file.hpp"
#include "text/encoding.hpp"

namespace quadrille {

/// A text file, and its encoding if the user has named one.
struct TextFile {
  std::string path;
  std::optional<std::string> encoding{};
};

/// Streams an InputFile's lines, whatever ends them, without byte order marks or stray NULs. A
/// named encoding, UTF-16 and UTF-32 come out as UTF-8; other bytes come out as they are. Every
/// call may throw InputError.
class LineReader {
 public:
  static constexpr std::size_t kLongestLine = 1U << 16U;
  /// The most that `allow_lines_of` can allow.
  static constexpr std::size_t kLongestAllowed = 1U << 20U;

  explicit LineReader(TextFile file, InputFile::Use use = InputFile::Use::Once);

  void allow_lines_of(std::size_t bytes) { longest_line_ = bytes; }

  /// Empty at the end of the file.
  std::optional<std::string> next();
  /// The line that `next` will give after `skipped` others, or null.
  const std::string* peek(std::size_t skipped);
  /// False if `next` may have to wait for its input.
  [[nodiscard]] bool has_line() const {
    return !ahead_.empty() || text_.find_first_not_of("\r\n", used_) != std::string::npos ||
           file_.has_bytes();
  }
  /// Only with Use::Twice, and at the end.
  void rewind();

  [[nodiscard]] const InputFile& file() const { return file_; }
  [[nodiscard]] bool decodes() const { return decoder_.has_value(); }
  /// About how much has been given, from 0 to 1. Empty for a pipe.
  [[nodiscard]] std::optional<double> share_read() const;

  [[nodiscard]] int line_number() const { return line_number_; }
  /// "path:line: message", for the line last read.
  [[nodiscard]] std::string locate(std::string_view message) const {
    return locate(line_number_, message);
  }
  [[nodiscard]] std::string locate(int line, std::string_view message) const;

 private:
  void start();
  void accept(std::string_view bytes);
  bool read_ahead();
  [[noreturn]] void refuse_length(int line) const;

  InputFile file_;
  std::optional<std::string> encoding_;
  std::optional<Decoder> decoder_;
  bool undecodable_ = false;  ///< the bytes after `text_` are
  std::string text_;          ///< the latest block
  std::size_t used_ = 0;      ///< of that block
  std::uint64_t earlier_bytes_ = 0;
  std::deque<std::string> ahead_;
  std::size_t longest_line_ = kLongestLine;
  int line_number_ = 0;
  bool after_return_ = false;
};

}  // namespace quadrille
