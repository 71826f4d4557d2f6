#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <string>

struct editline;
struct history;

namespace quadrille {

/// Lines that are typed at the terminal on stdin, with editing and a history.
class LineEditor {
 public:
  /// The prompt and the echo go to `screen`. From now on, interrupts are deferred.
  explicit LineEditor(std::FILE* screen);
  LineEditor(const LineEditor&) = delete;
  LineEditor& operator=(const LineEditor&) = delete;
  ~LineEditor();

  /// Empty at the end of the input, or after a deferred signal.
  std::optional<std::string> read(std::string prompt);

 private:
  std::string prompt_;
  std::unique_ptr<struct history, void (*)(struct history*)> history_;
  std::unique_ptr<editline, void (*)(editline*)> editor_;
};

}  // namespace quadrille
