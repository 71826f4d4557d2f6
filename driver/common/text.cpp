#include "common/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace quadrille {

std::vector<std::string_view> split_words(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n\v\f";
  std::vector<std::string_view> words;
  std::size_t start = text.find_first_not_of(kSpace);
  while (start != std::string_view::npos) {
    const std::size_t stop = text.find_first_of(kSpace, start);
    words.push_back(text.substr(start, stop - start));
    start = text.find_first_not_of(kSpace, stop);
  }
  return words;
}

std::string in_small_letters(std::string_view text) {
  std::string small;
  for (const unsigned char letter : text) {
    small += static_cast<char>(std::tolower(letter));
  }
  return small;
}

bool same_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(
      a, b, [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

std::string in_ascii(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (letter >= ' ' && letter <= '~') {
      escaped += letter;
    } else {
      escaped += fmt::format("\\x{:02x}", static_cast<unsigned char>(letter));
    }
  }
  return escaped;
}

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 100;
  return "'" + in_ascii(text.substr(0, kLongest)) + (text.size() > kLongest ? "...'" : "'");
}

}  // namespace quadrille
