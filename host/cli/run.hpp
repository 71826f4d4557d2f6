#pragma once

namespace quadrille::cli {

/// Parses the arguments, runs their command or speaks UCI, and returns the exit status.
int run(int argc, char** argv);

}  // namespace quadrille::cli
