#pragma once

#include <functional>
#include <optional>
#include <string>

#include "cli/common.hpp"
#include "files/resumable_file.hpp"
#include "formats/epd.hpp"
#include "queue/in_order.hpp"

namespace quadrille::cli {

struct Record : queue::OrderedTask {
  EpdRecord epd{};
  std::optional<std::string> fault{};
  std::optional<double> share{};  ///< of the file, up to here
  bool recalled = false;          ///< an earlier run has done it
};

/// A command's way through a file of FEN or EPD lines. Results stream out in the file's order, to
/// stdout or to a file that a later run can carry on. A bad line is named, and the rest are done.
class RecordRun {
 public:
  enum class Format { Text, JsonList, Epd };

  struct Options {
    std::string file;
    std::optional<std::string> output{};
    bool epd = false;

    /// Adds the file and `-o`. They must stay in place.
    void add_to(CLI::App& parser);
    /// `--epd` and `--json` choose, and otherwise the output's extension.
    [[nodiscard]] Format format(const Globals& globals) const;
  };

  /// `settings` names all that a result depends on, and `heading` is the first line of text.
  RecordRun(const Options& options, const Globals& globals, std::string settings,
            std::string heading, std::string label);

  [[nodiscard]] Format format() const { return format_; }
  /// Runs `body`, which must pass each record from `next` to `skip`, and if that is false, to
  /// `add`.
  ExitStatus run(const CardSet& cards, const std::function<void()>& body);

  /// Empty at the end. A record that needs no work comes as `done`.
  std::optional<Record> next();
  [[nodiscard]] bool has_line() const { return input_.has_line(); }
  bool skip(const Record& record);
  /// `text` is the record's lines, or its JSON object.
  void add(const Record& record, std::string text, std::uint64_t nodes);
  /// While a record is worked on, `share` of it is done.
  void show(const Record& record, double share);

  /// The `line` and `id` that start a result in JSON, or in text.
  static Json json_label(const Record& record);
  static std::string text_label(const Record& record);

 private:
  void say(const std::string& warning);
  void write(const std::string& source, const std::string& text, const std::string& note = {});
  [[nodiscard]] std::string opening() const;
  [[nodiscard]] Json summary(const CardSet& cards, bool complete) const;
  void close(const CardSet& cards, bool complete);

  const Globals& globals_;
  Format format_;
  std::string settings_;
  std::string heading_;
  Stopwatch stopwatch_;
  ProgressLine progress_;
  LineReader input_;
  EpdReader reader_;
  std::optional<Output> output_;
  std::optional<AppendedFile> stream_;
  std::optional<ResumableFile> file_;
  std::uint64_t positions_ = 0;
  std::uint64_t nodes_ = 0;
  std::uint64_t bad_lines_ = 0;
  double share_done_ = 0;
};

}  // namespace quadrille::cli
