#include "os/line_editor.hpp"

#include <iostream>

#include "os/interrupt.hpp"

namespace quadrille {

/// The console edits lines and keeps their history by itself.
struct LineEditor::State {
  std::FILE* screen;
};

LineEditor::LineEditor(std::FILE* screen) : state_(std::make_unique<State>(screen)) {
  defer_interrupt();
}

LineEditor::~LineEditor() = default;

std::optional<std::string> LineEditor::read(const std::string& prompt) {
  std::fputs(prompt.c_str(), state_->screen);
  std::fflush(state_->screen);
  std::string line;
  return std::getline(std::cin, line) ? std::optional(line) : std::nullopt;
}

}  // namespace quadrille
