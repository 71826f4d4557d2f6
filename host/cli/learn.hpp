// What the methods of `learn` share.
#pragma once

#include "cli/common.hpp"

namespace quadrille::cli {

template <typename Number>
void add_number(CLI::App& parser, const std::string& flag, Number& value, const std::string& help,
                std::uint64_t least, std::uint64_t most) {
  parser.add_option(flag, value, help)->transform(whole_number(least, most))->capture_default_str();
}

CLI::App* add_method(CLI::App& learn, const std::string& name, const std::string& help,
                     std::string& folder, std::uint32_t& seed);

/// With a thread for each core, unless the command line names threads or cards.
Globals on_every_core(Globals globals, const CLI::App& program);

// learn_tables.cpp
Command add_learn_pieces(CLI::App& learn);
Command add_learn_tables(CLI::App& learn);
// learn_network.cpp
Command add_learn_games(CLI::App& learn);
Command add_learn_network(CLI::App& learn);
// learn_style.cpp and learn_rules.cpp
Command add_learn_style(CLI::App& learn);
Command add_learn_rules(CLI::App& learn);

}  // namespace quadrille::cli
