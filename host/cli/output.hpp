// The ways that commands print.
#pragma once

#include <fmt/format.h>

#include <chrono>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "chess/uci_move.hpp"
#include "jobs/batch.hpp"

namespace quadrille::cli {

using Json = nlohmann::ordered_json;

/// Writes through `terminal_text`, and flushes. Throws std::system_error.
void print_text(std::FILE* stream, std::string_view text);

template <typename... Arguments>
void print_output(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  print_text(stdout, fmt::format(format, std::forward<Arguments>(arguments)...));
}

template <typename... Arguments>
void print_error(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  print_text(stderr, fmt::format(format, std::forward<Arguments>(arguments)...));
}

/// A file's content, on stdout. Its bytes are kept, unless that is a terminal.
void print_document(std::string_view text);
void warn(const std::string& message);
/// In ASCII, so that it is safe on a terminal too.
std::string json_line(Json object);
void print_json(Json object);
Json to_json(const Position& position, std::span<const FlaggedMove> moves, CastlingStyle style);

/// Adds `cycles` and `lanes` for cards that count clocks, and `modelled_seconds` and `busy` for
/// timed ones.
void add_cycles(const CardSet& cards, Json& object);
void print_cycles(const CardSet& cards);

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// A progress bar with the time left, on stderr if that is a terminal. It is wiped at the end.
class ProgressLine {
 public:
  explicit ProgressLine(std::string label) : label_(std::move(label)) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { wipe(); }

  /// The time left goes by the rate since the first share, or since the share last fell.
  void show(double share, const std::string& detail = {});
  /// For work of unknown size.
  void show_count(const std::string& count);
  /// Starts another stage of the work, unless it has that label already.
  void relabel(const std::string& label);
  void wipe();
  Progress callback() {
    return [this](double share) { show(share); };
  }

 private:
  [[nodiscard]] bool is_due() const;
  void draw(const std::string& text);

  std::string label_;
  Stopwatch since_shown_;
  std::optional<double> first_share_;
  double last_share_ = 0;
  Stopwatch since_first_;
  bool visible_ = false;
};

}  // namespace quadrille::cli
