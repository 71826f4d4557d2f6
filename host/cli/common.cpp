#include "cli/common.hpp"

#include <fmt/format.h>

namespace quadrille::cli {

CLI::Validator whole_number(std::uint64_t least, std::uint64_t most) {
  const std::string range = most == INT64_MAX ? fmt::format("from {} up", least)
                                              : fmt::format("from {} to {}", least, most);
  const auto check = [=](std::string& text) {
    const auto value = parse_integer<std::uint64_t>(text);
    if (!value || *value < least || *value > most) {
      return fmt::format("{} is not a whole number {}", quote(text), range);
    }
    text = std::to_string(*value);
    return std::string();
  };
  return {check, range};
}

}  // namespace quadrille::cli
