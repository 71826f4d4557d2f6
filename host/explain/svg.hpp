#pragma once

#include <fmt/format.h>

#include <string>

namespace quadrille {

/// `body` on a white ground. It is markup: text in it must have been through `svg_text`.
inline std::string svg_document(int width, int height, const std::string& body) {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
      R"(font-family="sans-serif" font-size="13">)"
      "\n"
      R"(<rect width="{0}" height="{1}" fill="white"/>)"
      "\n{2}</svg>\n",
      width, height, body);
}

}  // namespace quadrille
