#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string_view>

namespace quadrille::scoreboard {

class Mismatch : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

inline void expect(std::string_view what, std::int64_t rtl, std::int64_t model) {
  if (rtl != model) {
    throw Mismatch(fmt::format("{0} is {1} ({1:#x}) in the RTL, and {2} ({2:#x}) in the model",
                               what, rtl, model));
  }
}

}  // namespace quadrille::scoreboard
