// What a command is, and what every one of them needs.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>

#include "cli/globals.hpp"
#include "cli/output.hpp"
#include "common/text.hpp"
#include "queue/checkpoint.hpp"

namespace quadrille::cli {

enum ExitStatus { Success = 0, Failure = 1, BadInput = 2 };

struct Command {
  CLI::App* parser;
  std::function<ExitStatus(const Globals&)> run;
};

/// Accepts plain decimal numbers in a range. CLI11 alone would read 010 as eight, and wrap -1.
CLI::Validator whole_number(std::uint64_t least, std::uint64_t most = INT64_MAX);

void add_memory_option(CLI::App& parser, int& megabytes, const std::string& help);

/// For a run that ends early: saves what is done, and says how to carry on.
void keep_work(queue::Checkpoint& checkpoint);

/// As the options that would set them.
std::string limits_text(const Limits& limits);

}  // namespace quadrille::cli
