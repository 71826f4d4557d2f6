// The command line, described for other programs.
#pragma once

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

namespace quadrille::package {

inline std::vector<const CLI::App*> commands_of(const CLI::App& parser) {
  return parser.get_subcommands({});
}

inline bool takes_value(const CLI::Option& option) { return option.get_expected_min() > 0; }

/// For man(1).
std::string manual_page(const CLI::App& program);

/// A script for bash to source.
std::string bash_completion(const CLI::App& program);

}  // namespace quadrille::package
