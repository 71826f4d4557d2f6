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

void add_memory_option(CLI::App& parser, int& megabytes, const std::string& help) {
  parser.add_option("--memory", megabytes, help)
      ->transform(whole_number(1, 1U << 17U))
      ->capture_default_str();
}

void keep_work(queue::Checkpoint& checkpoint) {
  if (const auto path = checkpoint.keep()) {
    warn(fmt::format("the work so far is saved; to carry on, run this with --checkpoint {}",
                     shell_text({*path})));
  }
}

std::string limits_text(const Limits& limits) {
  return fmt::format("--depth {} --nodes {} --movetime {}", limits.depth, limits.nodes.value_or(0),
                     limits.movetime.value_or(Milliseconds()).count());
}

}  // namespace quadrille::cli
