#pragma once

#include "cli/common.hpp"

namespace quadrille::cli {

/// Every option and command. The manual page and the shell's completion are written from it too.
struct Grammar {
  Grammar();

  CLI::App app;
  Globals globals;  ///< filled in when `app` parses
  std::vector<Command> commands;
};

}  // namespace quadrille::cli
