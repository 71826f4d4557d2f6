#include "formats/weights.hpp"

#include "files/line_reader.hpp"

namespace quadrille {

WeightSet load_weights(const std::string& name) {
  if (name == "shipped" || name == "plain") {
    return name == "plain" ? WeightSet{plain_weights()} : shipped_weights();
  }
  LineReader reader({name});
  // Line breaks do not matter, so a network may be on one line.
  reader.allow_lines_of(LineReader::kLongestAllowed);
  return parse_weights([&] { return reader.next(); },
                       [&](std::string_view message) { return reader.locate(message); });
}

}  // namespace quadrille
