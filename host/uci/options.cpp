#include "uci/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "common/text.hpp"
#include "quadrille/error.hpp"

namespace quadrille::uci {

void Options::add_spin(std::string name, int initial, int least, int most,
                       std::function<void(int)> set) {
  const auto parse = [=, set = std::move(set)](const std::string& text) {
    const auto value = parse_integer<int>(text);
    if (!value || *value < least || *value > most) {
      throw InputError(
          fmt::format("{} must be from {} to {}, not {}", name, least, most, quote(text)));
    }
    set(*value);
  };
  options_.push_back(
      {std::move(name), fmt::format("spin default {} min {} max {}", initial, least, most), parse});
}

void Options::add_check(std::string name, bool initial, std::function<void(bool)> set) {
  const auto parse = [name, set = std::move(set)](const std::string& text) {
    if (!same_ignoring_case(text, "true") && !same_ignoring_case(text, "false")) {
      throw InputError(fmt::format("{} must be true or false, not {}", name, quote(text)));
    }
    set(same_ignoring_case(text, "true"));
  };
  options_.push_back({std::move(name), fmt::format("check default {}", initial), parse});
}

void Options::add_string(std::string name, const std::string& initial,
                         std::function<void(const std::string&)> set) {
  options_.push_back(
      {std::move(name), "string default " + (initial.empty() ? "<empty>" : initial),
       [set = std::move(set)](const std::string& text) { set(text == "<empty>" ? "" : text); }});
}

void Options::add_combo(std::string name, std::string_view initial,
                        std::vector<std::string> choices,
                        std::function<void(const std::string&)> set) {
  std::string type = fmt::format("combo default {} var {}", initial, fmt::join(choices, " var "));
  const auto parse = [name, choices = std::move(choices),
                      set = std::move(set)](const std::string& text) {
    const auto choice = std::ranges::find_if(
        choices, [&](const std::string& each) { return same_ignoring_case(each, text); });
    if (choice == choices.end()) {
      throw InputError(
          fmt::format("{} must be {}, not {}", name, fmt::join(choices, " or "), quote(text)));
    }
    set(*choice);
  };
  options_.push_back({std::move(name), std::move(type), parse});
}

void Options::add_button(std::string name, std::function<void()> press) {
  options_.push_back({std::move(name), "button",
                      [press = std::move(press)](const std::string& /*text*/) { press(); }});
}

std::vector<std::string> Options::declarations() const {
  std::vector<std::string> lines;
  lines.reserve(options_.size());
  for (const Option& option : options_) {
    lines.push_back(fmt::format("option name {} type {}", option.name, option.type));
  }
  return lines;
}

void Options::set(std::string_view text) const {
  const std::vector<std::string_view> words = split_words(text);
  if (words.empty() || words.front() != "name") {
    throw InputError("expected 'setoption name NAME value VALUE'");
  }
  const auto keyword = std::ranges::find(words, "value");
  const std::string name = fmt::format("{}", fmt::join(words.begin() + 1, keyword, " "));
  // A path keeps the spaces inside it.
  const std::string value = words.end() - keyword < 2
                                ? std::string()
                                : std::string(keyword[1].begin(), words.back().end());
  const auto option = std::ranges::find_if(
      options_, [&](const Option& each) { return same_ignoring_case(each.name, name); });
  if (option == options_.end()) {
    throw InputError(fmt::format("there is no option {}", quote(name)));
  }
  option->set(value);
}

}  // namespace quadrille::uci
