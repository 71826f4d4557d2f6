#include "os/line_editor.hpp"

#include <histedit.h>
#include <poll.h>
#include <unistd.h>

#include <clocale>
#include <cwchar>
#include <new>

#include "os/interrupt.hpp"

namespace quadrille {
namespace {

constexpr int kRememberedLines = 1000;

EditLine* open_editor(std::FILE* screen) {
  std::setlocale(LC_CTYPE, "");  // or it would drop a figurine, and so change the move
  return el_init("quadrille", stdin, screen, stderr);
}

/// libedit's own would miss a signal that came just before it began to wait.
int read_key(EditLine* /*editor*/, wchar_t* key) {
  constexpr int kPollMilliseconds = 100;
  constexpr auto kIncomplete = static_cast<std::size_t>(-2);
  const std::atomic<bool>& signalled = defer_interrupt();
  std::mbstate_t state{};
  for (pollfd input = {STDIN_FILENO, POLLIN, 0}; !signalled;) {
    if (poll(&input, 1, kPollMilliseconds) > 0) {
      char byte = 0;
      if (read(STDIN_FILENO, &byte, 1) != 1) {
        break;
      }
      *key = L'?';  // which stands if the bytes are no character
      if (std::mbrtowc(key, &byte, 1, &state) != kIncomplete) {
        return 1;
      }
    }
  }
  return -1;
}

char* prompt_of(EditLine* editor) {
  void* prompt = nullptr;
  el_get(editor, EL_CLIENTDATA, &prompt);
  return static_cast<std::string*>(prompt)->data();
}

}  // namespace

struct LineEditor::State {
  std::string prompt;
  std::unique_ptr<History, void (*)(History*)> lines{history_init(), history_end};
  std::unique_ptr<EditLine, void (*)(EditLine*)> editor{nullptr, el_end};
};

LineEditor::LineEditor(std::FILE* screen) : state_(std::make_unique<State>()) {
  state_->editor.reset(open_editor(screen));
  if (!state_->lines || !state_->editor) {
    throw std::bad_alloc();
  }
  // The terminal must be put back first. libedit's own handlers would signal the process group.
  defer_interrupt();
  HistEvent event;
  history(state_->lines.get(), &event, H_SETSIZE, kRememberedLines);
  el_set(state_->editor.get(), EL_HIST, history, state_->lines.get());
  el_set(state_->editor.get(), EL_EDITOR, "emacs");
  el_set(state_->editor.get(), EL_CLIENTDATA, &state_->prompt);
  el_set(state_->editor.get(), EL_GETCFN, read_key);
  el_set(state_->editor.get(), EL_PROMPT, prompt_of);
  el_source(state_->editor.get(), nullptr);
}

LineEditor::~LineEditor() = default;

std::optional<std::string> LineEditor::read(const std::string& prompt) {
  state_->prompt = prompt;
  el_resize(state_->editor.get());
  int length = 0;
  const char* const line = el_gets(state_->editor.get(), &length);
  if (line == nullptr || length <= 0 || line[length - 1] != '\n') {
    return std::nullopt;
  }
  if (length > 1) {
    HistEvent event;
    history(state_->lines.get(), &event, H_ENTER, line);
  }
  return line;
}

}  // namespace quadrille
