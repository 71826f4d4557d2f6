#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace quadrille::uci {

/// What the command line asks for; `setoption` can change each of them.
struct Defaults {
  std::vector<std::string> cards;
  int threads = 1;
  bool chess960 = false;
};

/// Speaks UCI until `quit` or the end of `input`.
void serve(std::istream& input, std::ostream& output, const Defaults& defaults);

}  // namespace quadrille::uci
