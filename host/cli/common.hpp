// What a command is, and what every one of them needs.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>

#include "cli/globals.hpp"
#include "cli/output.hpp"
#include "common/text.hpp"

namespace quadrille::cli {

enum ExitStatus { Success = 0, Failure = 1, BadInput = 2 };

struct Command {
  CLI::App* parser;
  std::function<ExitStatus(const Globals&)> run;
};

/// Accepts plain decimal numbers in a range. CLI11 alone would read 010 as eight, and wrap -1.
CLI::Validator whole_number(std::uint64_t least, std::uint64_t most = INT64_MAX);

}  // namespace quadrille::cli
