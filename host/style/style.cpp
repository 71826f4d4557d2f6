#include "style/style.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <span>

#include "common/text.hpp"
#include "files/line_reader.hpp"
#include "quadrille/error.hpp"
#include "text/escape.hpp"

namespace quadrille::style {
namespace {

constexpr std::string_view kFormat = "quadrille-style";
constexpr double kMostWeight = 1000;

double number_in(std::span<const std::string_view> words, double least, double most) {
  std::string_view text = words.size() == 2 ? words[1] : "";
  text.remove_prefix(text.starts_with('+') ? 1 : 0);
  double number = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || stop != text.end() || std::isnan(number) || number < least ||
      number > most) {
    throw InputError(fmt::format("{} needs one number, from {} to {}", words[0], least, most));
  }
  return number;
}

void read_setting(std::span<const std::string_view> words, Style& style) {
  const auto* const trait = std::ranges::find(kTraits, words[0], &Trait::name);
  if (words[0] == "player") {
    style.player = fmt::format("{}", fmt::join(words.subspan(1), " "));
  } else if (words[0] == "margin") {
    style.margin = static_cast<Score>(number_in(words, 0, Style::kMostMargin));
  } else if (trait != kTraits.end()) {
    style.weights[trait - kTraits.begin()] = number_in(words, -kMostWeight, kMostWeight);
  } else {
    std::array<std::string_view, kTraits.size()> names;
    std::ranges::transform(kTraits, names.begin(), &Trait::name);
    throw InputError(fmt::format("{} is not player, margin, or one of {}", quote(words[0]),
                                 fmt::join(names, ", ")));
  }
}

}  // namespace

Score Style::bonus(const Traits& traits) const {
  const double sum = std::inner_product(weights.begin(), weights.end(), traits.begin(), 0.0);
  return std::clamp(static_cast<Score>(std::lround(sum)), -margin / 2, margin - margin / 2);
}

std::string Style::to_text() const {
  std::string text = fmt::format("{} 1\nplayer {}\nmargin {}\n", kFormat, pgn_text(player), margin);
  for (std::size_t index = 0; index < kTraits.size(); ++index) {
    text += fmt::format("{:<18}{:6.1f}\n", kTraits[index].name, weights[index]);
  }
  return text;
}

Style Style::load(const std::string& path) {
  std::error_code unknown;
  const bool is_folder = std::filesystem::is_directory(path, unknown);
  LineReader reader({is_folder ? (std::filesystem::path(path) / kStyleFileName).string() : path});
  Style style;
  std::set<std::string> seen;
  while (const auto line = reader.next()) {
    const std::vector<std::string_view> words =
        split_words(std::string_view(*line).substr(0, line->find('#')));
    try {
      if (words.empty()) {
        continue;
      }
      if (seen.empty() && (words.size() != 2 || words[0] != kFormat)) {
        throw InputError(fmt::format("this is no style file, which starts '{} 1'", kFormat));
      }
      if (seen.empty() && words[1] != "1") {
        throw InputError(fmt::format("version {} needs a later Quadrille", quote(words[1])));
      }
      if (!seen.emplace(words[0]).second) {
        throw InputError(fmt::format("{} is given twice", words[0]));
      }
      if (seen.size() > 1) {
        read_setting(words, style);
      }
    } catch (const InputError& error) {
      throw InputError(reader.locate(error.what()));
    }
  }
  if (seen.empty()) {
    throw InputError(fmt::format("{} is empty, and so is no style file", reader.file().path()));
  }
  return style;
}

}  // namespace quadrille::style
