// Other programs. Nothing here runs a shell.
#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "os/system.hpp"

namespace quadrille {

class Subprocess;

using CommandLine = std::vector<std::string>;

/// A program could not be started.
class ProcessError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The command as a shell would need it typed.
std::string shell_text(const CommandLine& command);

/// Where PATH has the program; or else `name` itself.
std::string find_program(const std::string& name);

struct ProgramRun {
  bool succeeded = false;
  std::string output;
};

/// Runs a program with all its output going to stderr as it comes, and returns that too. Throws
/// ProcessError.
ProgramRun run_program(const CommandLine& command);

/// Gives a program its input, and returns its stdout. Throws ProcessError.
ProgramRun run_filter(const CommandLine& command, std::string_view input);

/// A running program that is spoken to in lines. It is ended with this object.
class Child {
 public:
  using Clock = std::chrono::steady_clock;

  /// Throws ProcessError.
  explicit Child(const CommandLine& command);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// If the program has gone, the next read shows it.
  void write_line(const std::string& line) const;
  /// Empty at the deadline, or if the program has gone. A line over a megabyte comes in pieces.
  std::optional<std::string> read_line(Clock::time_point deadline);
  [[nodiscard]] bool gone() const { return gone_; }

 private:
  std::unique_ptr<Subprocess> process_;
  std::string unread_;
  bool gone_ = false;
};

}  // namespace quadrille
