// Helpers for reading what people type.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace quadrille {

/// Splits at runs of white space. The words point into `text`.
std::vector<std::string_view> split_words(std::string_view text);

std::string in_small_letters(std::string_view text);
bool same_ignoring_case(std::string_view a, std::string_view b);

/// With all but printable ASCII escaped.
std::string in_ascii(std::string_view text);
/// User text for a message: in ASCII and in quotes, and cut if long.
std::string quote(std::string_view text);

/// Empty unless all of `text` is one decimal number that fits.
template <typename Integer>
std::optional<Integer> parse_integer(std::string_view text) {
  Integer value{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  return error == std::errc{} && stop == end ? std::optional(value) : std::nullopt;
}

}  // namespace quadrille
