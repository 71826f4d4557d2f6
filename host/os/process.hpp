#pragma once

#include <string>
#include <vector>

namespace quadrille {

using CommandLine = std::vector<std::string>;

/// The command as a shell would need it typed. Nothing here runs a shell.
std::string shell_text(const CommandLine& command);

/// Runs a program from PATH with its output on stderr. False if it fails; throws
/// std::system_error if it cannot start.
bool run_program(const CommandLine& command);

}  // namespace quadrille
