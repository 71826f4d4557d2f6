// Extended Position Description: a FEN, then operations that each end in a semicolon.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "files/line_reader.hpp"
#include "quadrille/error.hpp"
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

  /// Empty if it has none.
  [[nodiscard]] std::string id() const;
  /// Replaces every operation of that name. With no operands, it only removes them.
  void set(std::string_view name, std::vector<std::string> operands);
};

/// One line, with no line break. The counters are hmvc and fmvn, unless they are 0 and 1.
std::string to_epd(EpdRecord record);

/// Gives a file's records one at a time, skipping blank lines, comments, and titles above the
/// first.
class EpdReader {
 public:
  struct Line {
    EpdRecord record;
    std::optional<std::string> fault{};  ///< why it is no record, with the file and the line
  };

  /// `text` must outlive this. Warnings name the file and the line.
  EpdReader(LineReader& text, CastlingLetters letters, Warn warn)
      : text_(text), letters_(letters), warn_(std::move(warn)) {}

  /// Empty at the end. Throws InputError if the file cannot be read on, or has nothing like a
  /// record.
  std::optional<Line> next();

 private:
  LineReader& text_;
  CastlingLetters letters_;
  Warn warn_;
  bool any_ = false;
  int titles_ = 0;
};

/// Calls `visit` for each record. A bad one, like an InputError from `visit`, ends the reading with
/// an InputError that names the file and the line.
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

  /// Starts again from the first.
  void rewind() {
    text_.rewind();
    reader_.emplace(text_, letters_, warn_nobody);
  }
  /// Only after `rewind`. Empty at the end.
  std::optional<Item> next() {
    const std::optional<EpdReader::Line> line = reader_->next();
    if (line && line->fault) {
      throw InputError(*line->fault);  // the file has changed
    }
    return line ? std::optional(parse_(line->record)) : std::nullopt;
  }
  void for_each(const std::function<void(const Item&)>& visit) {
    rewind();
    while (const std::optional<Item> item = next()) {
      visit(*item);
    }
  }

 private:
  LineReader text_;
  CastlingLetters letters_;
  Parse parse_;
  std::optional<EpdReader> reader_;
  int size_ = 0;
};

}  // namespace quadrille
