#include "formats/weights.hpp"

#include "files/line_reader.hpp"

namespace quadrille {

Weights load_weights(const std::string& name) {
  if (name == "shipped" || name == "plain") {
    return name == "plain" ? plain_weights() : shipped_weights();
  }
  LineReader reader({name});
  return parse_weights([&] { return reader.next(); },
                       [&](std::string_view message) { return reader.locate(message); });
}

}  // namespace quadrille
