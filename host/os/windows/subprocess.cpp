#include "os/subprocess.hpp"

#include <windows.h>

#include <algorithm>
#include <array>
#include <condition_variable>
#include <mutex>
#include <utility>

#include "common/text.hpp"
#include "threads/threads.hpp"

namespace quadrille {
namespace {

using Handle = std::unique_ptr<void, decltype(&CloseHandle)>;

struct Pipe {
  Pipe() {
    std::array<HANDLE, 2> ends{};
    if (CreatePipe(ends.data(), &ends[1], nullptr, 0) == 0) {
      throw ProcessError("cannot make a pipe");
    }
    reading.reset(ends[0]);
    writing.reset(ends[1]);
  }

  Handle reading{nullptr, CloseHandle};
  Handle writing{nullptr, CloseHandle};
};

HANDLE handed_down(const Handle& handle) {
  SetHandleInformation(handle.get(), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  return handle.get();
}

/// As the C library splits a command line: backslashes are doubled only before a quote.
std::string in_quotes(const std::string& word) {
  std::string text = "\"";
  std::size_t backslashes = 0;
  for (const char letter : word) {
    text.append(letter == '"' ? backslashes + 1 : 0, '\\') += letter;
    backslashes = letter == '\\' ? backslashes + 1 : 0;
  }
  return text.append(backslashes, '\\') + '"';
}

}  // namespace

struct Subprocess::Handles {
  /// Such a pipe cannot be read with a time limit, so a thread reads it into this.
  struct Inbox {
    void fill_from(const Handle& pipe) {
      std::array<char, 4096> buffer{};
      for (bool open = true; open;) {
        DWORD size = 0;
        open = ReadFile(pipe.get(), buffer.data(), buffer.size(), &size, nullptr) != 0;
        std::unique_lock lock(mutex);
        change.wait(lock, [this] { return bytes.empty() || abandoned; });
        bytes.assign(buffer.data(), size);
        ended = !open;
        open = open && !abandoned;
        change.notify_all();
      }
    }
    [[nodiscard]] bool is_ready() const { return ended || !bytes.empty(); }

    std::mutex mutex;
    std::condition_variable change;
    std::string bytes;
    bool ended = false;
    bool abandoned = false;
  };

  Handle process{nullptr, CloseHandle};
  Handle input{nullptr, CloseHandle};
  std::shared_ptr<Inbox> inbox = std::make_shared<Inbox>();
};

Subprocess::Subprocess(const CommandLine& command, Streams streams)
    : handles_(std::make_unique<Handles>()) {
  const std::string kind =
      in_small_letters(std::filesystem::path(command.front()).extension().string());
  if (command.size() > 1 && (kind == ".bat" || kind == ".cmd")) {
    throw ProcessError("cannot run " + command.front() + ": a shell would read its arguments");
  }
  // A program that started meanwhile would inherit these pipes too, and hold them open.
  static std::mutex starting;
  const std::lock_guard lock(starting);
  Pipe input;
  Pipe output;
  const bool merged = streams == Streams::Merged;
  STARTUPINFOA startup{};
  startup.cb = sizeof startup;
  startup.dwFlags = STARTF_USESTDHANDLES;
  startup.hStdInput = merged ? GetStdHandle(STD_INPUT_HANDLE) : handed_down(input.reading);
  startup.hStdOutput = handed_down(output.writing);
  startup.hStdError = merged ? startup.hStdOutput : GetStdHandle(STD_ERROR_HANDLE);
  PROCESS_INFORMATION started{};
  if (CreateProcessA(nullptr, shell_text(command).data(), nullptr, nullptr, TRUE, 0, nullptr,
                     nullptr, &startup, &started) == 0) {
    throw ProcessError("cannot run " + command.front() + ": " +
                       std::system_category().message(static_cast<int>(GetLastError())));
  }
  CloseHandle(started.hThread);
  handles_->process.reset(started.hProcess);
  handles_->input = std::move(input.writing);
  // The program's own children may keep the pipe open, so nobody waits for this thread.
  start_thread([inbox = handles_->inbox,
                pipe = std::make_shared<Handle>(std::move(output.reading))] {
    inbox->fill_from(*pipe);
  }).detach();
}

Subprocess::~Subprocess() {
  const std::lock_guard lock(handles_->inbox->mutex);
  handles_->inbox->abandoned = true;
  handles_->inbox->change.notify_all();
}

void Subprocess::write(std::string_view bytes) const {
  DWORD written = 0;
  WriteFile(handles_->input.get(), bytes.data(), static_cast<DWORD>(bytes.size()), &written,
            nullptr);
}

void Subprocess::close_input() const { handles_->input.reset(); }

bool Subprocess::has_output(std::chrono::milliseconds patience) const {
  Handles::Inbox& inbox = *handles_->inbox;
  std::unique_lock lock(inbox.mutex);
  return inbox.change.wait_for(lock, patience, [&] { return inbox.is_ready(); });
}

std::string Subprocess::read() const {
  Handles::Inbox& inbox = *handles_->inbox;
  std::unique_lock lock(inbox.mutex);
  inbox.change.wait(lock, [&] { return inbox.is_ready(); });
  inbox.change.notify_all();
  return std::exchange(inbox.bytes, {});
}

bool Subprocess::succeeds() const {
  DWORD status = 1;
  WaitForSingleObject(handles_->process.get(), INFINITE);
  GetExitCodeProcess(handles_->process.get(), &status);
  return status == 0;
}

void Subprocess::kill() const {
  TerminateProcess(handles_->process.get(), 1);
  WaitForSingleObject(handles_->process.get(), INFINITE);
}

std::string shell_text(const CommandLine& command) {
  std::string text;
  for (const std::string& word : command) {
    const bool plain = !word.empty() && word.find_first_of(" \t\n\v\"&|<>^()") == std::string::npos;
    text += (text.empty() ? "" : " ") + (plain ? word : in_quotes(word));
  }
  return text;
}

std::string find_program(const std::string& name) {
  std::string path(MAX_PATH, 0);
  const DWORD size = SearchPathA(nullptr, name.c_str(), ".exe", MAX_PATH, path.data(), nullptr);
  return size > 0 && size < MAX_PATH ? path.substr(0, size) : name;
}

}  // namespace quadrille
