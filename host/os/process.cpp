#include "os/process.hpp"

#include <gio/gio.h>
#include <gio/gunixinputstream.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>

namespace quadrille {
namespace {

using Subprocess = std::unique_ptr<GSubprocess, decltype(&g_object_unref)>;

Subprocess spawn(const CommandLine& command, unsigned flags) {
  // A write to a program that has gone must fail, and not end this one.
  if (const auto handler = std::signal(SIGPIPE, [](int /*signal*/) {}); handler != SIG_DFL) {
    std::signal(SIGPIPE, handler);
  }
  std::vector<const char*> words;
  for (const std::string& word : command) {
    words.push_back(word.c_str());
  }
  words.push_back(nullptr);
  g_autoptr(GError) error = nullptr;
  Subprocess process(g_subprocess_newv(words.data(), static_cast<GSubprocessFlags>(flags), &error),
                     g_object_unref);
  if (!process) {
    throw ProcessError("cannot run " + command.front() + ": " + error->message);
  }
  return process;
}

/// Waits for some output. Empty at its end.
std::string read_some(GSubprocess* process) {
  std::array<char, 4096> buffer{};
  const gssize size = g_input_stream_read(g_subprocess_get_stdout_pipe(process), buffer.data(),
                                          buffer.size(), nullptr, nullptr);
  return {buffer.data(), static_cast<std::size_t>(std::max<gssize>(size, 0))};
}

}  // namespace

std::filesystem::path user_cache_folder() { return g_get_user_cache_dir(); }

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

ProgramRun run_program(const CommandLine& command) {
  // Not INHERIT_FDS: with STDERR_MERGE, GLib 2.74 then closes the program's stdout.
  const Subprocess process =
      spawn(command, G_SUBPROCESS_FLAGS_STDIN_INHERIT | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
                         G_SUBPROCESS_FLAGS_STDERR_MERGE);
  ProgramRun run;
  for (std::string text; !(text = read_some(process.get())).empty();) {
    // A failure to show it must not stop the program, which may be half way through a flash.
    std::fwrite(text.data(), 1, text.size(), stderr);
    run.output += text;
  }
  run.succeeded = g_subprocess_wait_check(process.get(), nullptr, nullptr) != 0;
  return run;
}

ProgramRun run_filter(const CommandLine& command, std::string_view input) {
  const Subprocess process =
      spawn(command, G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE);
  g_autoptr(GBytes) given = g_bytes_new(input.data(), input.size());
  g_autoptr(GBytes) output = nullptr;
  if (g_subprocess_communicate(process.get(), given, nullptr, &output, nullptr, nullptr) == 0) {
    return {};
  }
  gsize size = 0;
  const auto* const bytes = static_cast<const char*>(g_bytes_get_data(output, &size));
  return {g_subprocess_get_successful(process.get()) != 0, {bytes, bytes + size}};
}

struct Child::Process {
  Subprocess handle;
};

Child::Child(const CommandLine& command)
    : process_(std::make_unique<Process>(
          Process{spawn(command, G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
                                     G_SUBPROCESS_FLAGS_INHERIT_FDS)})) {}

/// The program has a second in which to leave by itself.
Child::~Child() {
  GSubprocess* const process = process_->handle.get();
  g_output_stream_close(g_subprocess_get_stdin_pipe(process), nullptr, nullptr);
  for (const auto deadline = Clock::now() + std::chrono::seconds(1); read_line(deadline);) {
  }
  g_subprocess_force_exit(process);
  g_subprocess_wait(process, nullptr, nullptr);
}

void Child::write_line(const std::string& line) const {
  const std::string text = line + '\n';
  g_output_stream_write_all(g_subprocess_get_stdin_pipe(process_->handle.get()), text.data(),
                            text.size(), nullptr, nullptr, nullptr);
}

std::optional<std::string> Child::read_line(Clock::time_point deadline) {
  constexpr std::size_t kLongestLine = 1U << 20U;
  constexpr int kMillisecondsBetweenLooks = 100;
  GSubprocess* const process = process_->handle.get();
  const int output =
      g_unix_input_stream_get_fd(G_UNIX_INPUT_STREAM(g_subprocess_get_stdout_pipe(process)));
  while (Clock::now() < deadline) {
    if (const std::size_t end = std::min(unread_.find('\n'), kLongestLine); end < unread_.size()) {
      std::string line = unread_.substr(0, end);
      unread_.erase(0, end + 1);
      return line;
    }
    if (gone_) {
      break;
    }
    if (GPollFD watch = {output, G_IO_IN, 0}; g_poll(&watch, 1, kMillisecondsBetweenLooks) > 0) {
      const std::string text = read_some(process);
      gone_ = text.empty();
      unread_ += text;
    }
  }
  return std::nullopt;
}

}  // namespace quadrille
