// Extended Position Description: a FEN, then operations that each end in a semicolon.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "files/line_reader.hpp"
#include "quadrille/fen.hpp"

namespace quadrille {

struct EpdOperation {
  std::string name;
  std::vector<std::string> operands;  ///< without their quotes
};

struct EpdRecord {
  int line = 0;
  Position position;  ///< with the counters of hmvc and fmvn
  std::vector<EpdOperation> operations;
};

/// Calls `visit` for each record, skipping blank lines, comments, and titles above the first.
/// Warnings, and any InputError from the file or from `visit`, name the file and the line. A file
/// with no record is an error.
void read_epd(LineReader& text, CastlingLetters letters, const Warn& warn,
              const std::function<void(const EpdRecord&)>& visit);

/// Records that are all checked before any is used, and yet are not held in memory.
template <typename Item>
class EpdFile {
 public:
  using Parse = Item (*)(const EpdRecord&);

  /// Throws InputError, naming the line.
  EpdFile(TextFile file, CastlingLetters letters, const Warn& warn, Parse parse)
      : text_(std::move(file), InputFile::Use::Twice), letters_(letters), parse_(parse) {
    read_epd(text_, letters_, warn, [this](const EpdRecord& record) {
      parse_(record);
      ++size_;
    });
  }

  [[nodiscard]] int size() const { return size_; }

  void for_each(const std::function<void(const Item&)>& visit) {
    text_.rewind();
    read_epd(text_, letters_, warn_nobody, [&](const EpdRecord& record) { visit(parse_(record)); });
  }

 private:
  LineReader text_;
  CastlingLetters letters_;
  Parse parse_;
  int size_ = 0;
};

}  // namespace quadrille
