#include "os/process.hpp"

#include <algorithm>
#include <cstdio>

#include "os/subprocess.hpp"
#include "threads/threads.hpp"

namespace quadrille {

ProgramRun run_program(const CommandLine& command) {
  const Subprocess process(command, Subprocess::Streams::Merged);
  ProgramRun run;
  for (std::string text; !(text = process.read()).empty();) {
    // A failure to show it must not stop the program, which may be half way through a flash.
    std::fwrite(text.data(), 1, text.size(), stderr);
    run.output += text;
  }
  run.succeeded = process.succeeds();
  return run;
}

ProgramRun run_filter(const CommandLine& command, std::string_view input) {
  const Subprocess process(command, Subprocess::Streams::Piped);
  const std::jthread feeder = start_thread([&] {
    process.write(input);
    process.close_input();
  });
  ProgramRun run;
  for (std::string text; !(text = process.read()).empty();) {
    run.output += text;
  }
  run.succeeded = process.succeeds();
  return run;
}

Child::Child(const CommandLine& command)
    : process_(std::make_unique<Subprocess>(command, Subprocess::Streams::Piped)) {}

/// The program has a second in which to leave by itself.
Child::~Child() {
  process_->close_input();
  for (const auto deadline = Clock::now() + std::chrono::seconds(1); read_line(deadline);) {
  }
  process_->kill();
}

void Child::write_line(const std::string& line) const { process_->write(line + '\n'); }

std::optional<std::string> Child::read_line(Clock::time_point deadline) {
  constexpr std::size_t kLongestLine = 1U << 20U;
  constexpr std::chrono::milliseconds kBetweenLooks{100};
  while (Clock::now() < deadline) {
    if (const std::size_t end = std::min(unread_.find('\n'), kLongestLine); end < unread_.size()) {
      std::string line = unread_.substr(0, end);
      unread_.erase(0, end + 1);
      return line;
    }
    if (gone_) {
      break;
    }
    if (process_->has_output(kBetweenLooks)) {
      const std::string text = process_->read();
      gone_ = text.empty();
      unread_ += text;
    }
  }
  return std::nullopt;
}

}  // namespace quadrille
