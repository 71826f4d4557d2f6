// Run by the build: describe_commands MANUAL_PAGE COMPLETION

#include <fmt/os.h>

#include <iostream>

#include "cli/grammar.hpp"
#include "descriptions.hpp"

int main(int argc, char** argv) try {
  if (argc != 3) {
    throw std::invalid_argument("give the paths of the manual page and the completion script");
  }
  const quadrille::cli::Grammar grammar;
  fmt::output_file(argv[1]).print("{}", quadrille::package::manual_page(grammar.app));
  fmt::output_file(argv[2]).print("{}", quadrille::package::bash_completion(grammar.app));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
