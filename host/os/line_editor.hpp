#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <string>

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
  std::optional<std::string> read(const std::string& prompt);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace quadrille
