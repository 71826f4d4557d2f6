#pragma once

#include <string>

#include "quadrille/score.hpp"
#include "style/traits.hpp"

namespace quadrille::style {

/// A strategist: it chooses the move with the greatest score plus bonus.
struct Style {
  static constexpr Score kDefaultMargin = 50;
  static constexpr Score kMostMargin = 500;

  std::string player{};
  Score margin = kDefaultMargin;
  Traits weights{};  ///< in centipawns

  /// No two differ by more than the margin, so no move that far behind the best is chosen.
  [[nodiscard]] Score bonus(const Traits& traits) const;
  /// The same, as the search's limits take it.
  Score operator()(const Position& position, FlaggedMove move) const {
    return bonus(traits_of(position, move));
  }

  /// A style file.
  [[nodiscard]] std::string to_text() const;
  /// From such a file, or a run's folder. Throws InputError, naming the line.
  static Style load(const std::string& path);
};

inline constexpr std::string_view kStyleFileName = "style.txt";

}  // namespace quadrille::style
