// Formatting by fmt's rules, for the fields that the standalone engine has: `{}`, and
// `{:[<>][+][#][0][width][.precision][cdfxX]}`.
#pragma once

#include <algorithm>
#include <iomanip>
#include <iterator>
#include <ranges>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

namespace quadrille::standalone {

template <typename Iterator>
struct Joined {
  Iterator first;
  Iterator last;
  std::string_view separator;
};

template <typename Iterator>
Joined<Iterator> join(Iterator first, Iterator last, std::string_view separator) {
  return {first, last, separator};
}

template <typename Range>
auto join(const Range& range, std::string_view separator) {
  return standalone::join(std::begin(range), std::end(range), separator);
}

template <typename Value>
std::string field(std::string_view spec, const Value& value) {
  const auto take = [&](char flag) {
    const bool there = spec.starts_with(flag);
    spec.remove_prefix(there ? 1 : 0);
    return there;
  };
  const auto take_number = [&] {
    int number = 0;
    for (; !spec.empty() && spec[0] >= '0' && spec[0] <= '9'; spec.remove_prefix(1)) {
      number = 10 * number + spec[0] - '0';
    }
    return number;
  };
  constexpr bool kIsText =
      !std::is_arithmetic_v<Value> || std::is_same_v<Value, bool> || std::is_same_v<Value, char>;
  std::ostringstream out;
  out << (take('<') || (!take('>') && kIsText) ? std::left : std::right);
  out << (take('+') ? std::showpos : std::noshowpos) << std::boolalpha;
  const std::string_view prefix = take('#') ? "0x" : "";
  if (take('0')) {
    out << std::internal << std::setfill('0');
  }
  out << prefix << std::setw(take_number() - static_cast<int>(prefix.size()));
  if (take('.')) {
    out << std::setprecision(take_number());
  }
  if (spec.size() > 1 || spec.find_first_not_of("cdfxX") != std::string_view::npos) {
    throw std::logic_error("the standalone engine cannot format " + std::string(spec));
  }
  out << (spec == "X" ? std::uppercase : std::nouppercase) << std::fixed
      << (spec == "x" || spec == "X" ? std::hex : std::dec);
  if constexpr (std::is_integral_v<Value> && !kIsText) {
    spec == "c" ? out << static_cast<char>(value) : out << +value;
  } else {
    out << value;
  }
  return out.str();
}

template <typename Iterator>
std::string field(std::string_view spec, const Joined<Iterator>& joined) {
  std::string text;
  for (Iterator each = joined.first; each != joined.last; ++each) {
    text.append(each == joined.first ? "" : joined.separator) += field(spec, *each);
  }
  return text;
}

template <typename... Values>
std::string format(std::string_view pattern, const Values&... values) {
  std::string text;
  [[maybe_unused]] const auto add = [&](const auto& value) {
    const std::size_t open = pattern.find('{');
    const std::size_t close = pattern.find('}');
    const std::size_t spec = std::min(open + 2, close);
    text.append(pattern.substr(0, open)) += field(pattern.substr(spec, close - spec), value);
    pattern.remove_prefix(close + 1);
  };
  (add(values), ...);
  return text.append(pattern);
}

}  // namespace quadrille::standalone
