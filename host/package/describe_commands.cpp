// Run by the build: describe_commands MANUAL_PAGE COMPLETION

#include <iostream>

#include "cli/grammar.hpp"
#include "os/output_file.hpp"
#include "package/descriptions.hpp"

int main(int argc, char** argv) try {
  if (argc != 3) {
    throw std::invalid_argument("give the paths of the manual page and the completion script");
  }
  const quadrille::cli::Grammar grammar;
  quadrille::replace_file(argv[1], quadrille::package::manual_page(grammar.app));
  quadrille::replace_file(argv[2], quadrille::package::bash_completion(grammar.app));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
