#include "os/subprocess.hpp"

#include <gio/gio.h>
#include <gio/gunixinputstream.h>

#include <algorithm>
#include <array>
#include <csignal>

namespace quadrille {

struct Subprocess::Handles {
  std::unique_ptr<GSubprocess, decltype(&g_object_unref)> process{nullptr, g_object_unref};

  [[nodiscard]] GOutputStream* input() const { return g_subprocess_get_stdin_pipe(process.get()); }
  [[nodiscard]] GInputStream* output() const { return g_subprocess_get_stdout_pipe(process.get()); }
};

Subprocess::Subprocess(const CommandLine& command, Streams streams)
    : handles_(std::make_unique<Handles>()) {
  // A write to a program that has gone must fail, and not end this one.
  if (const auto handler = std::signal(SIGPIPE, [](int /*signal*/) {}); handler != SIG_DFL) {
    std::signal(SIGPIPE, handler);
  }
  std::vector<const char*> words;
  for (const std::string& word : command) {
    words.push_back(word.c_str());
  }
  words.push_back(nullptr);
  // With both STDERR_MERGE and INHERIT_FDS, GLib 2.74 closes the program's stdout.
  const unsigned flags = streams == Streams::Merged
                             ? G_SUBPROCESS_FLAGS_STDIN_INHERIT | G_SUBPROCESS_FLAGS_STDERR_MERGE
                             : G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_INHERIT_FDS;
  g_autoptr(GError) error = nullptr;
  handles_->process.reset(g_subprocess_newv(
      words.data(), static_cast<GSubprocessFlags>(flags | G_SUBPROCESS_FLAGS_STDOUT_PIPE), &error));
  if (!handles_->process) {
    throw ProcessError("cannot run " + command.front() + ": " + error->message);
  }
}

Subprocess::~Subprocess() = default;

void Subprocess::write(std::string_view bytes) const {
  g_output_stream_write_all(handles_->input(), bytes.data(), bytes.size(), nullptr, nullptr,
                            nullptr);
}

void Subprocess::close_input() const { g_output_stream_close(handles_->input(), nullptr, nullptr); }

bool Subprocess::has_output(std::chrono::milliseconds patience) const {
  GPollFD watch = {g_unix_input_stream_get_fd(G_UNIX_INPUT_STREAM(handles_->output())), G_IO_IN, 0};
  return g_poll(&watch, 1, static_cast<int>(patience.count())) > 0;
}

std::string Subprocess::read() const {
  std::array<char, 4096> buffer{};
  const gssize size =
      g_input_stream_read(handles_->output(), buffer.data(), buffer.size(), nullptr, nullptr);
  return {buffer.data(), static_cast<std::size_t>(std::max<gssize>(size, 0))};
}

bool Subprocess::succeeds() const {
  return g_subprocess_wait_check(handles_->process.get(), nullptr, nullptr) != 0;
}

void Subprocess::kill() const {
  g_subprocess_force_exit(handles_->process.get());
  g_subprocess_wait(handles_->process.get(), nullptr, nullptr);
}

std::string shell_text(const CommandLine& command) {
  std::string text;
  for (const std::string& word : command) {
    const bool plain = !word.empty() &&
                       word.find_first_not_of(G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-./:=+,") ==
                           std::string::npos;
    const g_autofree char* quoted = g_shell_quote(word.c_str());
    text += (text.empty() ? "" : " ") + (plain ? word : quoted);
  }
  return text;
}

std::string find_program(const std::string& name) {
  const g_autofree char* path =
      name.find('/') == std::string::npos ? g_find_program_in_path(name.c_str()) : nullptr;
  return path != nullptr ? path : name;
}

}  // namespace quadrille
