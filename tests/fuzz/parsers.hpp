// Each of the project's parsers, with what must hold for any input. The fuzzers and the seeded
// property test both run these.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace quadrille::fuzz {

struct Parser {
  std::string_view name;
  /// False if the input was refused, as the parser's contract allows. Any exception is a fault.
  bool (*accepts)(const std::string& input);
  std::vector<std::string> samples;  ///< all accepted
};

std::vector<Parser> parsers();

Parser uci_parser();
Parser frame_parser();

inline void require(bool holds, const std::string& property) {
  if (!holds) {
    throw std::logic_error("it is not so that " + property);
  }
}

}  // namespace quadrille::fuzz
