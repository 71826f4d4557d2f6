#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

namespace quadrille {

using CommandLine = std::vector<std::string>;

inline std::filesystem::path own_program() {
  return std::filesystem::read_symlink("/proc/self/exe");
}

/// The command as a shell would need it typed. Nothing here runs a shell.
std::string shell_text(const CommandLine& command);

/// Starts a program from PATH, reading and writing these descriptors. Throws std::system_error.
pid_t start_program(const CommandLine& command, int input, int output);

/// Runs a program from PATH with its output on stderr. False if it fails; throws
/// std::system_error if it cannot start.
bool run_program(const CommandLine& command);

}  // namespace quadrille
